import { storedPaths } from '../../engine/describe.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { isSettled } from '../../engine/session.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { listed, oneLine } from '../../platform/text.js';
import { hasConflict, isFromMerge } from './exempt.js';
import type { Intent } from './intent.js';
import { isGating, outsideScope } from './intent-gate.js';
import { isProtected } from './protected.js';
import { selectedAt } from './selection.js';

const describe = (files: readonly string[], intent: Intent | undefined): string =>
  oneLine(`${listed(files, 5)}, ${intent ? `outside the scope of ${intent.id}` : 'with no intent selected'}`);

/** A change that a hook saw being made has been judged already, under its own agent's intent. */
function isExplained({ workspace: { files } }: Step, place: Place): boolean {
  const write = files?.memory(place).writes.at(-1);
  return write !== undefined && write.hash === files?.content(place)?.hash;
}

function strays(step: Step, places: readonly Place[]): { files: string[]; intent: Intent | undefined } {
  const { intent } = selectedAt(step);
  const unexplained = places.filter((place) => !isProtected(step, place) && !isExplained(step, place));
  const outside = outsideScope(step, intent, unexplained);
  return { intent, files: storedPaths(outside.filter((one) => !hasConflict(step, one) && !isFromMerge(step, one))) };
}

/** Catches, afterwards, the shell writes that the gate could not foresee. */
export const scopeWatch: Middleware = {
  name: 'scope-watch',
  stage: 'describe',

  post(step): Outcome | undefined {
    const { agent, call } = step.signal;
    if (step.facts.unforeseen.length === 0 || isSettled(step.session, agent, call.id) || !isGating(step))
      return undefined;
    const { files, intent } = strays(step, step.facts.unforeseen);
    if (files.length === 0) return undefined;
    return {
      events: [{ type: 'scope.exceeded', agent, source: 'call', files, intent: intent?.id }],
      context: `orch: that command changed ${describe(files, intent)}. Tell the user, who decides whether those changes stay.`,
    };
  },

  lifecycle(step): Outcome | undefined {
    const { signal, session, workspace } = step;
    const disk = workspace.files;
    if (signal.kind !== 'turn-end' || !disk || session.turnCalls === 0 || !isGating(step)) return undefined;
    const { files, intent } = strays(step, disk.changedSince(Date.parse(session.scannedAt)));
    if (files.length === 0) return undefined;
    return {
      events: [{ type: 'scope.exceeded', source: 'scan', files, intent: intent?.id }],
      notice: `orch: changed during this turn: ${describe(files, intent)}. It cannot tell by whom: a command, another agent or you.`,
    };
  },
};
