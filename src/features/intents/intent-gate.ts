import { ownedAmong } from '../../analysis/scope/match.js';
import { selectedBy } from '../../analysis/shell/orch-command.js';
import { inRepository, storedPaths } from '../../engine/describe.js';
import type { CallStep, Middleware, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { isOn } from '../../engine/settings/settings.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { newWork } from './exempt.js';
import { type Intent, openIntents } from './intent.js';
import { intentsOf } from './load.js';
import { gateMode } from './options.js';
import { isProtected } from './protected.js';
import { selectedAt } from './selection.js';
import { noIntentMessage, outOfScopeMessage } from './wording.js';

/** With no open intent, nothing is gated. */
export function isGating(step: Step): boolean {
  return gateMode(step.settings) !== 'off' && openIntents(intentsOf(step)).length > 0;
}

export function isEnforcing(step: Step): boolean {
  return gateMode(step.settings) === 'enforce' && isGating(step);
}

/** Ignored files and files outside the repository are free. Git is asked about those only when it would matter. */
export function outsideScope<P extends Place>(
  { workspace }: Step,
  intent: Intent | undefined,
  places: readonly P[],
): P[] {
  const inside = inRepository(places);
  const owned = new Set(
    intent &&
      ownedAmong(
        intent,
        inside.map(({ path }) => path),
      ),
  );
  const outside = inside.filter(({ path }) => !owned.has(path));
  return workspace.files?.governed(outside) ?? [];
}

/** Tells `orch check`, which sees only the ledger, that these writes were no new work. */
function waiver({ signal, events, workspace }: CallStep<'pre'>, passed: readonly Place[]): Outcome | undefined {
  const files = storedPaths(passed.filter(({ absolute }) => workspace.files?.stamp(absolute)));
  if (files.length === 0 || !events.some(({ type }) => type === 'tool.requested')) return undefined;
  return { events: [{ type: 'scope.waived', agent: signal.agent, callId: signal.call.id, files }] };
}

export const intentGate: Middleware = {
  name: 'intent-gate',
  stage: 'judge',

  pre(step): Outcome | undefined {
    const { facts, settings } = step;
    if (facts.writes.length === 0 || !isGating(step)) return undefined;
    const { id, intent } = selectedAt(step);
    // The guard has left its own files to the person.
    const guarded = isOn(settings, 'guard') && isEnforcing(step);
    const outside = outsideScope(
      step,
      intent,
      facts.writes.filter((target) => !(guarded && isProtected(step, target))),
    );
    const files = storedPaths(newWork(step, outside));
    const [first] = files;
    if (first === undefined) return waiver(step, outside);
    const action = isEnforcing(step) ? 'deny' : 'warn';
    const selects = facts.shell && selectedBy(facts.shell.analysis.commands);
    const hint = selects ? '\nA selection counts once its call has finished, so run it as a command of its own.' : '';
    return intent
      ? refuse(
          step,
          { reason: 'out-of-scope', action, files, intent: intent.id },
          outOfScopeMessage(intentsOf(step), intent, files) + hint,
        )
      : refuse(step, { reason: 'no-intent', action, files }, noIntentMessage(intentsOf(step), first, id) + hint);
  },
};
