/** The client's payloads have no call id, so one agent's calls are paired by their arguments and their order. Pure. */
import { fileKey } from '../../platform/fnv.js';
import { objectOf, stringsOf } from '../../platform/json.js';

const REMEMBERED_CALLS = 256;
const REMEMBERED_ENDED_CALLS = 8;

export interface Call {
  /** Holds nothing of the arguments, since it goes into the ledger. */
  id: string;
  tool: string;
  key: string;
  /** The same for all calls of one reply. */
  startedMs: number;
  endedMs?: number;
  /** It ended with no result. */
  abandoned?: true;
  /** Of a delegation: its prompt, by which its subagent is known. */
  prompt?: { chars: number; key: string };
  subagent?: string;
}

export interface Calls {
  count: number;
  recent: Call[];
}

/** A call as one payload shows it. */
export interface Sighting {
  tool: string;
  key: string;
  atMs: number;
  /** The payload may have been seen before. */
  retried?: boolean;
}

/** Of the arguments that are text, in any order. */
export function keyOf(tool: string, args: unknown): string {
  const texts = stringsOf(args, ...Object.values(objectOf(args)));
  return fileKey([tool, ...texts.sort()].join('\0'));
}

export const isOpen = (call: Call): boolean => call.endedMs === undefined;

function add(calls: Calls, { tool, key, atMs }: Sighting): Call {
  const call: Call = { id: `${atMs.toString(36)}-${++calls.count}`, tool, key, startedMs: atMs };
  const forgotten = calls.recent
    .filter((one) => !isOpen(one) && one.endedMs !== atMs)
    .slice(0, -REMEMBERED_ENDED_CALLS);
  calls.recent = [...calls.recent.filter((one) => !forgotten.includes(one)), call].slice(-REMEMBERED_CALLS);
  return call;
}

export function begin(calls: Calls, seen: Sighting): Call {
  const echo =
    seen.retried && calls.recent.findLast(({ key, startedMs }) => key === seen.key && startedMs === seen.atMs);
  return echo || add(calls, seen);
}

/** A hook may have changed the arguments since the call began, and then only its tool is left to go by. */
export function end(calls: Calls, seen: Sighting): Call {
  const { recent } = calls;
  const call =
    (seen.retried && recent.findLast(({ key, endedMs }) => key === seen.key && endedMs === seen.atMs)) ||
    recent.find((one) => isOpen(one) && one.key === seen.key) ||
    recent.find((one) => isOpen(one) && one.tool === seen.tool) ||
    add(calls, seen);
  call.endedMs = seen.atMs;
  return call;
}

/** Ends the open calls of earlier replies. They get no result: the person or another hook refused or interrupted them. */
export function abandon({ recent }: Calls, atMs: number, retried: boolean | undefined): Call[] {
  const left = recent.filter((call) =>
    isOpen(call) ? call.startedMs !== atMs : retried && call.abandoned && call.endedMs === atMs,
  );
  for (const call of left) Object.assign(call, { endedMs: atMs, abandoned: true });
  return left;
}
