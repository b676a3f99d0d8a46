/** A range's events, gathered by tool call and put in order. */
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { SimpleCommand, Syntax } from '../../analysis/shell/types.js';
import { bySequence, byTime } from '../../events/order.js';
import type {
  CheckFingerprinted,
  RuleFired,
  SessionEvent,
  ToolCompleted,
  ToolRefused,
  ToolRequested,
} from '../../events/types.js';
import { changesFiles, type FileChange } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import type { Contents } from './contents.js';

/** Either end may be missing: a commit holds the start of the call that made it, and the next one its end. */
export interface Call {
  /** Its latest event's place among the range's events. */
  order: number;
  request?: ToolRequested;
  syntax?: Syntax;
  result?: ToolCompleted;
  refusals: ToolRefused[];
  /** Files outside the scope that the gate let it write. */
  waived?: string[];
  firings: RuleFired[];
  fingerprints: CheckFingerprinted[];
}

/** One call's change to one file. */
export interface Edit extends FileChange {
  call: Call;
  /** The call named the file, where otherwise a program that it ran wrote it. */
  isDirect: boolean;
}

export interface Work {
  events: SessionEvent[];
  calls: Call[];
  edits: Edit[];
}

/** By time, except that a session keeps its own order whatever its clock did. */
function inOrder(events: readonly SessionEvent[]): SessionEvent[] {
  const timed = [...groupBy(events, ({ session }) => session).values()].flatMap((ofSession) => {
    let latest = { at: '', id: '' };
    return ofSession.sort(bySequence).map((event) => {
      if (byTime(event, latest) > 0) latest = event;
      return { event, latest };
    });
  });
  return timed.sort((a, b) => byTime(a.latest, b.latest)).map(({ event }) => event);
}

function editsOf(call: Call): Edit[] {
  const { request, result } = call;
  const named = (changesFiles(request?.kind) && request?.files) || [];
  // An imported session has no other record of a change than what the call set out to do.
  const changes = result?.changes ?? (result?.status === 'ok' ? named.map((path) => ({ path })) : []);
  return changes.map((change) => ({ ...change, call, isDirect: named.includes(change.path) }));
}

export function workOf(unordered: readonly SessionEvent[]): Work {
  const events = inOrder(unordered);
  const byId = new Map<string, Call>();
  for (const [order, event] of events.entries()) {
    if (!('callId' in event) || event.callId === undefined) continue;
    const key = `${event.session} ${event.callId}`;
    const call = byId.get(key) ?? { order, refusals: [], firings: [], fingerprints: [] };
    byId.set(key, Object.assign(call, { order }));
    if (event.type === 'tool.requested') call.request = event;
    else if (event.type === 'shell.identified') call.syntax = event.syntax;
    else if (event.type === 'tool.completed') call.result = event;
    else if (event.type === 'tool.refused') call.refusals.push(event);
    else if (event.type === 'scope.waived') call.waived = event.files;
    else if (event.type === 'rule.fired') call.firings.push(event);
    else if (event.type === 'check.fingerprinted') call.fingerprints.push(event);
  }
  const calls = [...byId.values()].sort((a, b) => a.order - b.order);
  return { events, calls, edits: calls.flatMap(editsOf) };
}

export const commandsOf = ({ request, syntax }: Call): SimpleCommand[] =>
  request?.command ? analyseShell(request.command, syntax).commands : [];

/** Whether neither a hook nor the person stopped the call. */
export function wentAhead({ result, refusals, firings }: Call): boolean {
  return result ? result.status !== 'rejected' : ![...refusals, ...firings].some(({ action }) => action === 'deny');
}

/**
 * Of the edits that `matters` picks, the first to each file that nothing has undone. One is undone when the tip has
 * the file as the base does, or when a later edit or the tip has it as it was before.
 */
export function standing({ edits }: Work, contents: Contents, matters: (edit: Edit) => boolean): Edit[] {
  const first = new Map<string, Edit>();
  for (const edit of edits) {
    const held = first.get(edit.path);
    if (held?.before !== undefined && held.before === edit.after) first.delete(edit.path);
    else if (!held && contents.isChanged(edit.path) && matters(edit)) first.set(edit.path, edit);
  }
  const hashes = contents.hashesAtTip([...first.values()].flatMap(({ path, before }) => (before ? path : [])));
  const isUndone = ({ path, before, after }: Edit): boolean =>
    before ? before === hashes.get(path) : !!after && !contents.has(path) && !contents.atBase(path);
  return [...first.values()].filter((edit) => !isUndone(edit));
}
