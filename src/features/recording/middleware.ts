import { isForeignPath } from '../../analysis/secrets/foreign-paths.js';
import { type CallFacts, storedPaths } from '../../engine/describe.js';
import type { Middleware, Outcome, SignalOf, Step } from '../../engine/middleware.js';
import { subagentOf, windowOf } from '../../engine/session.js';
import type { ToolCall } from '../../engine/signal.js';
import { isRunning, REMEMBERED_CALLS } from '../../engine/window.js';
import type { Target } from '../../engine/workspace/workspace.js';
import type { Draft } from '../../events/types.js';
import { changesFiles } from '../../events/values.js';
import { unique, unlessEmpty } from '../../platform/lists.js';
import { BRANCHES } from './branch.js';
import { committed } from './commits.js';
import { entering, onItsBranch } from './entering.js';

/** Two like boundaries closer than this, with nothing between, are one payload delivered twice. */
const ECHO_MS = 1000;
/** The same for a payload that was delivered again after a wait for the server. */
const RETRY_ECHO_MS = 30_000;

/** A call's `tool.requested`, after the syntax of its command where that has to be said. */
function requested({ signal, settings, workspace }: Step, call: ToolCall, facts: CallFacts): Draft[] {
  const { kind, shell, growth } = facts;
  const full = settings.privacy.commands === 'masked';
  const programs = shell && unique(shell.analysis.commands.map(({ program }) => program)).join(' ');
  const isMissing = ({ needsFile, absolute }: Target): boolean =>
    !!needsFile && signal.kind === 'pre' && workspace.files?.stamp(absolute) === '';
  const writes = facts.writes.filter((target) => !isMissing(target));
  const files = storedPaths(changesFiles(kind) ? writes : [...facts.reads, ...facts.searches]);
  const syntax = full && call.action.kind === 'shell' ? call.action.syntax : undefined;
  const request: Draft = {
    type: 'tool.requested',
    agent: signal.agent,
    callId: call.id,
    tool: call.tool,
    kind,
    inputChars: call.inputChars,
    files: unlessEmpty(files.filter((path) => !isForeignPath(path))),
    command: full ? shell?.analysis.text : programs,
    dir: shell && storedPaths([shell.start])[0],
    query: full ? facts.query : undefined,
    growth,
  };
  return syntax ? [{ type: 'shell.identified', agent: signal.agent, callId: call.id, syntax }, request] : [request];
}

/** Calls that the host refused reach no post hook, and invalid ones no pre hook either. */
function leftOver(step: Step, { calls, agent }: SignalOf<'batch'>): Draft[] {
  const window = windowOf(step.session, agent);
  return calls.flatMap(({ call, resultChars }): Draft[] => {
    const running = isRunning(window, call.id);
    if (!running && (window.settled.includes(call.id) || calls.length > REMEMBERED_CALLS)) return [];
    const rejected: Draft = {
      type: 'tool.completed',
      agent,
      callId: call.id,
      tool: call.tool,
      status: 'rejected',
      resultChars,
    };
    return running ? [rejected] : [...requested(step, call, step.describe(call)), rejected];
  });
}

function lifecycleEvents(step: Step): Draft[] {
  const { signal, session, dialect } = step;
  const { agent } = signal;
  const subagent = subagentOf(session, agent);
  switch (signal.kind) {
    case 'session-start': {
      const { source, model, direct } = signal;
      return [{ type: 'session.started', host: dialect.name, source, model, direct: direct || undefined }];
    }
    case 'session-end':
      return [{ type: 'session.ended' }];
    case 'turn-start':
      return [{ type: 'turn.started' }];
    case 'turn-end':
      return [{ type: 'turn.ended' }];
    case 'subagent-start':
      return agent && !subagent ? [{ type: 'subagent.started', agent, agentType: signal.agentType }] : [];
    case 'subagent-stop':
      return agent && !subagent?.finished
        ? [{ type: 'subagent.finished', agent, resultChars: signal.resultChars }]
        : [];
    case 'batch':
      return leftOver(step, signal);
    default:
      return [];
  }
}

function isEcho({ session: { boundary, seq, turnCalls }, signal, nowMs, stateOf }: Step, draft: Draft): boolean {
  if (signal.kind === 'session-start' && signal.source !== 'startup' && !signal.retried) return false;
  if (boundary?.type !== draft.type) return false;
  // The first delivery may have added events after the boundary, and subagents may have worked during the wait.
  const mayRepeat = signal.retried && (draft.type !== 'turn.started' || turnCalls === 0);
  const isLatest = boundary.seq === seq || (boundary.seq + 1 === seq && stateOf(BRANCHES).seq === seq);
  if (!isLatest && !mayRepeat) return false;
  const agoMs = nowMs - Date.parse(boundary.at);
  return agoMs < (signal.retried ? RETRY_ECHO_MS : ECHO_MS);
}

function join({ session, signal, dialect }: Step): Outcome | undefined {
  if (session.seq > 0 || signal.kind === 'session-start') return undefined;
  return { events: [{ type: 'session.started', host: dialect.name, source: 'joined', model: signal.model }] };
}

/** Starts the record of a session whose own start no hook saw. */
export const joinSession: Middleware = { name: 'record', stage: 'describe', pre: join, post: join, lifecycle: join };

export const record: Middleware = {
  name: 'record',
  stage: 'record',

  pre(step): Outcome | undefined {
    const { call, agent } = step.signal;
    const window = windowOf(step.session, agent);
    if (isRunning(window, call.id) || window.settled.includes(call.id)) return undefined;
    const entered = step.facts.kind === 'lookup' ? [] : entering(step);
    return { events: [...entered, ...requested(step, call, step.facts)] };
  },

  post(step): Outcome | undefined {
    const { call, agent, result } = step.signal;
    const window = windowOf(step.session, agent);
    if (window.settled.includes(call.id)) return undefined;
    const completed: Draft = {
      type: 'tool.completed',
      agent,
      callId: call.id,
      tool: call.tool,
      status: result.status,
      resultChars: result.chars,
      durationMs: result.durationMs === undefined ? undefined : Math.max(0, Math.round(result.durationMs)),
      exitCode: Math.trunc(result.exitCode ?? 0) || undefined,
      ...step.details,
    };
    const events = isRunning(window, call.id) ? [completed] : [...requested(step, call, step.facts), completed];
    return { events: [...onItsBranch(step, events), ...committed(step)] };
  },

  lifecycle(step): Outcome {
    const events = lifecycleEvents(step).filter((draft) => !isEcho(step, draft));
    return { events: step.signal.kind.endsWith('-start') ? [...events, ...entering(step)] : events };
  },
};
