/** Notices a standing instruction in a prompt, and asks the model to record it. Nothing of the prompt is kept. */
import { holdsInstruction } from '../../analysis/instructions/read.js';
import { firstTime } from '../../engine/faults.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { SESSION } from '../../engine/session.js';
import { isOn } from '../../engine/settings/settings.js';
import { SENDER } from '../../engine/signal.js';
import type { Project } from '../../platform/project.js';

const HINT = `${SENDER}: the user's prompt may hold a standing instruction. Do what they asked. If it is meant to outlast this task, also put it to record_lesson in one sentence, as a rule where it can be one (without that tool, run: orch lessons add TEXT). If not, ignore this.`;

/** A prompt that is delivered twice starts one turn. A retry follows an answer that never arrived. */
function isNewTurn(project: Project, { signal, settings, stateOf }: Step): boolean {
  const { boundary } = stateOf(SESSION);
  if (!boundary || signal.retried || !isOn(settings, 'record')) return true;
  return firstTime(project, `${signal.session} instruction ${boundary.seq} ${boundary.at}`);
}

/** Decides once, however often the pipeline runs. */
function hinting(project: Project, prompt: string): Middleware {
  let isDue: boolean | undefined;
  return {
    name: 'standing-instructions',
    stage: 'advise',
    lifecycle(step): Outcome | undefined {
      isDue ??= holdsInstruction(prompt) && isNewTurn(project, step);
      return isDue ? { context: HINT } : undefined;
    },
  };
}

export const standingInstructions: Feature = {
  middlewareFor({ project, settings }, signal): Middleware[] {
    if (signal.kind !== 'turn-start' || !signal.prompt || signal.agent || !isOn(settings, 'lessons')) return [];
    return [hinting(project, signal.prompt)];
  },
};
