import { storedPaths } from '../../engine/describe.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { isSettled } from '../../engine/session.js';
import { isRunning } from '../../engine/window.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { listed, oneLine } from '../../platform/text.js';
import { hasConflict, isFromMerge } from './exempt.js';
import type { Intent } from './intent.js';
import { isGating, outsideScope } from './intent-gate.js';
import { isProtected } from './protected.js';
import { selectedAt } from './selection.js';

/** How long a call whose end was never reported is taken to have run. */
const UNFINISHED_CALL_MS = 10 * 60 * 1000;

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

/**
 * The time up to which changes are due for a scan. A turn that was interrupted or killed may have no end, and is then
 * scanned at the next boundary, up to its last call: what changed after that is the person's.
 */
function scanUntil({ signal, session }: Step): { untilMs?: number } | undefined {
  if (signal.kind === 'turn-end') return session.turnCalls > 0 ? {} : undefined;
  const isResumed = signal.kind === 'session-start' && signal.source !== 'compact';
  if (!session.workedAt || !(isResumed || signal.kind === 'turn-start' || signal.kind === 'session-end'))
    return undefined;
  const last = session.window.calls.at(-1);
  const wasRunning = last !== undefined && isRunning(session.window, last.id);
  return { untilMs: Date.parse(session.workedAt) + (wasRunning ? UNFINISHED_CALL_MS : 0) };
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
    const due = scanUntil(step);
    if (!due || !disk || !isGating(step)) return undefined;
    const { files, intent } = strays(step, disk.changedSince(Date.parse(session.scannedAt), due.untilMs));
    const turn = signal.kind === 'turn-end' && !signal.cutShort ? 'this turn' : 'the last turn';
    if (files.length === 0) return undefined;
    return {
      events: [{ type: 'scope.exceeded', source: 'scan', files, intent: intent?.id }],
      notice: `orch: changed during ${turn}: ${describe(files, intent)}. It cannot tell by whom: a command, another agent or you.`,
    };
  },
};
