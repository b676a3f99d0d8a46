/** The client's payloads name neither the call nor the agent. This works both out from their order. Pure. */
import type { HostEvent } from '../../engine/signal.js';
import { fileKey } from '../../platform/fnv.js';
import { objectOf, stringsOf } from '../../platform/json.js';
import { DELEGATE_TOOL, REPORT_TOOL } from './tools.js';

const REMEMBERED_CALLS = 64;
const SUBJECT_CHARS = 2000;

export interface Call {
  /** Holds nothing of the arguments, since it goes into the ledger. */
  id: string;
  tool: string;
  key: string;
  startedMs: number;
  endedMs?: number;
  /** The subagent that made it. */
  agent?: string;
  /** The subagent that it started. */
  subagent?: string;
  /** Text for the model, which the client takes only with a result. */
  held?: string[];
}

export type Heard = HostEvent & { agent?: string };

/** What a payload brought about beside its own signal. None of it comes from a call's arguments. */
interface SideEffects {
  /** The payload's kind and time. */
  of: string;
  implied: Heard[];
  due?: string[];
}

/** What is remembered of a session from one payload to the next. */
export interface Calls {
  count: number;
  recent: Call[];
  headless?: boolean;
  /** The subagent that has been seen to work, and not yet to stop. */
  working?: string;
  /** Text for the model that waits for the next prompt. */
  held?: string[];
  /** Why the agent was sent back at its latest stop. The client hands that in as a prompt. */
  sentBack?: string;
  /** Of the last few payloads that had any. */
  sideEffects?: SideEffects[];
}

/** A `BeforeTool` or an `AfterTool`. */
export interface Sighting {
  tool: string;
  key: string;
  atMs: number;
  /** The payload may have been seen before. */
  retried?: boolean;
}

/** The calls of the main agent's latest reply that have no result yet, as its chat file has them. */
export interface Pending {
  keys: string[];
  sinceMs: number;
  delegates: boolean;
}

export const noCalls = (): Calls => ({ count: 0, recent: [] });

/** What a call is about. The rest is left out, because the person can change an edit's content before it runs. */
export function keyOf(tool: string, input: unknown): string {
  const { file_path, dir_path, path, command, pattern, prompt, intent_id, start_line } = objectOf(input);
  const subject = stringsOf(file_path, dir_path, path, command, pattern, prompt, intent_id).join('\n');
  return fileKey(`${tool}\n${typeof start_line === 'number' ? start_line : ''}\n${subject.slice(0, SUBJECT_CHARS)}`);
}

const isOpen = (call: Call): boolean => call.endedMs === undefined;

/** Subagents that overlap cannot be told apart, so they count as one. */
export function runningSubagent({ recent }: Calls): string | undefined {
  return recent.find((call) => call.subagent && isOpen(call))?.subagent;
}

function add(calls: Calls, { tool, key, atMs }: Sighting, agent: string | undefined): Call {
  const id = `${atMs.toString(36)}-${++calls.count}`;
  const subagent = tool === DELEGATE_TOOL ? (runningSubagent(calls) ?? `agent-${id}`) : undefined;
  const call: Call = { id, tool, key, startedMs: atMs, agent, subagent };
  if (calls.recent.length >= REMEMBERED_CALLS) {
    // A delegation has to outlast all the calls of its subagent.
    const ended = calls.recent.findIndex((old) => !isOpen(old));
    calls.recent.splice(ended >= 0 ? ended : calls.recent.findIndex((old) => !old.subagent), 1);
  }
  calls.recent.push(call);
  return call;
}

/** Ends the calls that will get no `AfterTool`: the person, a policy or another hook refused them. */
export function abandon(calls: Calls, atMs: number, among: (call: Call) => boolean = () => true): Call[] {
  const open = calls.recent.filter((call) => isOpen(call) && among(call));
  for (const call of open) Object.assign(call, { endedMs: atMs, held: undefined });
  return open;
}

function isMainAgents({ recent }: Calls, { key }: Sighting, pending: Pending): boolean {
  const begun = recent.filter((call) => !call.agent && call.key === key && call.startedMs >= pending.sinceMs);
  return pending.keys.filter((one) => one === key).length > begun.length;
}

/**
 * A call made while a delegation is open is the subagent's, unless the main agent's chat lists it: then it runs
 * beside the delegation, or the delegation was refused. `pending` reads that chat, and is called only in that case.
 */
export function begin(
  calls: Calls,
  seen: Sighting,
  pending: () => Pending | undefined,
): { call: Call; abandoned: Call[] } {
  // A call that was denied ended as it began.
  const echo = calls.recent.find(
    (call) => (call.endedMs ?? call.startedMs) === seen.atMs && call.key === seen.key && call.startedMs === seen.atMs,
  );
  if (echo) return { call: echo, abandoned: [] };
  const subagent = runningSubagent(calls);
  const listed = subagent && seen.tool !== REPORT_TOOL ? pending() : undefined;
  if (listed && isMainAgents(calls, seen, listed)) {
    const abandoned = abandon(calls, seen.atMs, (call) => !listed.delegates || call.startedMs < listed.sinceMs);
    return { call: add(calls, seen, undefined), abandoned };
  }
  // Subagents cannot start subagents.
  const agent = seen.tool === DELEGATE_TOOL ? undefined : subagent;
  // The client runs an edit alone, so an agent's next call shows that an open one was refused.
  const abandoned = subagent
    ? []
    : abandon(calls, seen.atMs, ({ tool }) => tool === 'write_file' || tool === 'replace');
  return { call: add(calls, seen, agent), abandoned };
}

/** Of like calls the latest ends first, since an earlier one may have been refused. */
export function end(calls: Calls, seen: Sighting): Call {
  const { recent } = calls;
  const echo = recent.findLast((one) => one.key === seen.key && one.endedMs === seen.atMs);
  if (echo && seen.retried) return echo;
  const call =
    recent.findLast((one) => isOpen(one) && one.key === seen.key) ??
    echo ??
    recent.findLast((one) => isOpen(one) && one.tool === seen.tool) ??
    add(calls, seen, seen.tool === DELEGATE_TOOL ? undefined : runningSubagent(calls));
  call.endedMs = seen.atMs;
  return call;
}
