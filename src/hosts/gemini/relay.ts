/** Gives signals the call ids and agents that payloads lack, and adds the signals that the client never sends. */

import type { Signal, Verdict } from '../../engine/signal.js';
import { SENDER } from '../../engine/signal.js';
import { type JsonObject, stringOf, textOf } from '../../platform/json.js';
import { groupBy } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import {
  abandon,
  begin,
  type Call,
  type Calls,
  end,
  type Heard,
  keyOf,
  runningSubagent,
  type Sighting,
} from './calls.js';
import { forgetOldSessions, pendingIn, withCalls } from './memory.js';

const REMEMBERED_PAYLOADS = 4;

interface Placed {
  heard: Heard[];
  /** Text that waited for this payload. */
  due?: string[];
  /** The call that this payload begins. */
  begun?: string;
}

function refusals(abandoned: readonly Call[]): Heard[] {
  return [...groupBy(abandoned, ({ agent }) => agent ?? '')].map(([agent, calls]) => ({
    kind: 'batch',
    agent: stringOf(agent),
    calls: calls.map(({ id, tool }) => ({
      call: { id, tool, action: { kind: 'other' }, inputChars: 0 },
      resultChars: 0,
    })),
  }));
}

/** A subagent stops with the last delegation that it may belong to. */
function stops(calls: Calls, resultChars: number): Heard[] {
  const agent = calls.working;
  if (!agent || runningSubagent(calls) === agent) return [];
  calls.working = undefined;
  return [{ kind: 'subagent-stop', agent, resultChars }];
}

/** Only its first call shows that a subagent did start. */
function starts(calls: Calls, { agent }: Call): Heard[] {
  if (!agent || calls.working === agent) return [];
  calls.working = agent;
  return [{ kind: 'subagent-start', agent }];
}

function take(holder: { held?: string[] }): string[] | undefined {
  const { held } = holder;
  holder.held = undefined;
  return held;
}

function place(calls: Calls, signal: Signal, payload: JsonObject): Placed {
  const atMs = Date.parse(String(payload.timestamp)) || Date.now();
  const sighting = (tool: string): Sighting => ({
    tool,
    key: keyOf(tool, payload.tool_input),
    atMs,
    retried: signal.retried,
  });
  if (signal.kind === 'pre') {
    const { call, abandoned } = begin(calls, sighting(signal.call.tool), () =>
      pendingIn(stringOf(payload.transcript_path)),
    );
    const pre: Heard = { kind: 'pre', agent: call.agent, call: { ...signal.call, id: call.id } };
    return { heard: [...refusals(abandoned), ...stops(calls, 0), ...starts(calls, call), pre], begun: call.id };
  }
  if (signal.kind === 'post') {
    const call = end(calls, sighting(signal.call.tool));
    const { id, agent, subagent } = call;
    const result = { ...signal.result, subagent: subagent === calls.working ? subagent : undefined };
    const stopped = stops(calls, result.chars);
    const left = stopped.length > 0 ? abandon(calls, atMs, (one) => one.agent !== undefined) : [];
    const post: Heard = { kind: 'post', agent, call: { ...signal.call, id }, result };
    return { heard: [...refusals(left), ...stopped, post], due: take(call) };
  }
  // As a new turn, the retry could be sent back again, without end.
  const isRetry = signal.kind === 'turn-start' && calls.sentBack && textOf(payload.prompt).includes(calls.sentBack);
  if (isRetry) return { heard: [] };
  if (signal.kind === 'session-start') calls.headless = false;
  // Only without a terminal does the client put a session's context in front of the prompt.
  if (signal.kind === 'turn-start') calls.headless ||= textOf(payload.prompt).startsWith('<hook_context>');
  const heard = [...refusals(abandon(calls, atMs)), ...stops(calls, 0), signal];
  return { heard, due: signal.kind === 'turn-start' ? take(calls) : undefined };
}

/** Placing a payload uses up what it implies, so that is kept for a retry in case this process gets no further. */
function placeRetriably(calls: Calls, signal: Signal, payload: JsonObject): Placed {
  const placed = place(calls, signal, payload);
  const of = `${signal.kind} ${payload.timestamp}`;
  const earlier = signal.retried && calls.sideEffects?.findLast((one) => one.of === of);
  if (earlier) return { ...placed, heard: [...earlier.implied, ...placed.heard], due: earlier.due };
  const [implied, due] = [placed.heard.slice(0, -1), placed.due];
  if (implied.length > 0 || due) {
    calls.sideEffects = [...(calls.sideEffects ?? []), { of, implied, due }].slice(-REMEMBERED_PAYLOADS);
  }
  return placed;
}

export function relay(
  signal: Signal,
  payload: JsonObject,
  project: Project,
  handle: (signal: Signal) => Verdict,
): Verdict {
  const { session, cwd, presetIntent } = signal;
  const placed = withCalls(project, session, (calls) => ({ ...placeRetriably(calls, signal, payload), calls }));
  const attended = signal.attended && !placed.calls.headless;
  const verdicts = placed.heard.map((heard) => handle({ session, cwd, presetIntent, ...heard, attended }));
  const context = [...(placed.due ?? []), ...verdicts.flatMap((one) => one.context)];
  const verdict = { ...verdicts.at(-1), context, notices: verdicts.flatMap((one) => one.notices) };

  if (placed.begun && (verdict.block || context.length > 0)) {
    withCalls(project, session, (calls) => {
      const call = calls.recent.find(({ id }) => id === placed.begun);
      if (call && verdict.block) call.endedMs = call.startedMs;
      else if (call) call.held = context;
    });
  }
  const sentBack = verdict.block?.reason;
  if (signal.kind === 'turn-end' && sentBack !== placed.calls.sentBack) {
    withCalls(project, session, (calls) => Object.assign(calls, { sentBack }));
  }
  if (signal.kind !== 'session-start') return verdict;
  forgetOldSessions(project);
  if (signal.source === 'clear') {
    // After `/clear` the client drops what this event returns.
    withCalls(project, session, (calls) => Object.assign(calls, { held: context }));
    return { ...verdict, context: [] };
  }
  // Without some context, the first prompt could not show that nobody is there.
  return context.length > 0 ? verdict : { ...verdict, context: [`${SENDER} records this session's tool calls.`] };
}
