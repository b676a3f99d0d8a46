/** Notices a standing instruction in a prompt, and asks the model to record it. Nothing of the prompt is kept. */
import { mayHoldInstruction } from '../../analysis/instructions/read.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import { isOn } from '../../engine/settings/settings.js';
import { SENDER } from '../../engine/signal.js';

const HINT = `${SENDER}: the user's prompt may hold a standing instruction. Do what they asked. If it is meant to outlast this task, also put it to record_lesson in one sentence, as a rule where it can be one (without that tool, run: orch lessons add TEXT). If not, ignore this.`;

const hint: Middleware = {
  name: 'standing-instructions',
  stage: 'advise',
  lifecycle({ signal, settings }): Outcome | undefined {
    if (signal.kind !== 'turn-start' || !signal.prompt || signal.agent || !isOn(settings, 'lessons')) return undefined;
    return mayHoldInstruction(signal.prompt) ? { context: HINT } : undefined;
  },
};

export const standingInstructions: Feature = { middleware: [hint] };
