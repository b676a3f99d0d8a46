import { storedPaths } from '../../engine/describe.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { type Intent, openIntents, owns } from './intent.js';
import { isProtected } from './protected.js';
import { selectedBy, selectionOf } from './selection.js';
import { noIntentMessage, outOfScopeMessage } from './wording.js';

/** With no open intent, nothing is gated. */
export function isGating({ settings, intents }: Step): boolean {
  const { enabled, mode } = settings.middleware['intent-gate'];
  return enabled && mode !== 'off' && openIntents(intents()).length > 0;
}

export function isEnforcing(step: Step): boolean {
  return step.settings.middleware['intent-gate'].mode === 'enforce' && isGating(step);
}

/** Ignored files and files outside the repository are free. Git is asked about those only when it would matter. */
export function outsideScope({ workspace }: Step, intent: Intent | undefined, places: readonly Place[]): string[] {
  const outside = places.filter(({ path }) => path !== undefined && !(intent && owns(intent, path)));
  return storedPaths(workspace.files?.governed(outside) ?? []);
}

export const intentGate: Middleware = {
  name: 'intent-gate',

  pre(step): Outcome | undefined {
    const { facts, signal, state, settings } = step;
    if (facts.writes.length === 0 || !isGating(step)) return undefined;
    const { id, intent } = selectionOf(step.intents(), state, signal);
    // The guard has left its own files to the person.
    const guarded = settings.middleware.guard.enabled && isEnforcing(step);
    const files = outsideScope(
      step,
      intent,
      facts.writes.filter((target) => !(guarded && isProtected(step, target))),
    );
    const [first] = files;
    if (first === undefined) return undefined;
    const action = isEnforcing(step) ? 'deny' : 'warn';
    const selects = facts.shell && selectedBy(facts.shell.analysis.commands);
    const hint = selects ? '\nA selection counts once its call has finished, so run it as a command of its own.' : '';
    return intent
      ? refuse(
          step,
          { reason: 'out-of-scope', action, files, intent: intent.id },
          outOfScopeMessage(step.intents(), intent, files) + hint,
        )
      : refuse(step, { reason: 'no-intent', action, files }, noIntentMessage(step.intents(), first, id) + hint);
  },
};
