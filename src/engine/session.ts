import type { SessionEvent } from '../events/types.js';
import { pushCapped } from '../platform/lists.js';
import type { SessionProjection } from '../store/index.js';
import { addCall, emptyWindow, settleCall, type Window } from './window.js';

export const REMEMBERED_SUBAGENTS = 32;

export interface Subagent {
  id: string;
  finished: boolean;
  window: Window;
}

/** What every feature may know of a session. Every part is bounded, so the last call costs what the first did. */
export interface SessionState {
  id: string;
  /** The highest sequence number so far. */
  seq: number;
  host: string | undefined;
  /** The host asks and starts subagents itself. */
  direct?: true;
  startedAt: string;
  /** Changes on disk from before this time belong to an earlier turn. */
  scannedAt: string;
  /** The time of the last call's start or end, if one has come since `scannedAt`. */
  workedAt: string | undefined;
  /** The main agent's calls since the last prompt. */
  turnCalls: number;
  /** The last event that was not a tool's or a suggestion's, to tell a repeated payload. */
  boundary: { type: string; at: string; seq: number } | undefined;
  window: Window;
  subagents: Subagent[];
}

function initial(id: string): SessionState {
  return {
    id,
    seq: 0,
    host: undefined,
    startedAt: '',
    scannedAt: '',
    workedAt: undefined,
    turnCalls: 0,
    boundary: undefined,
    window: emptyWindow(),
    subagents: [],
  };
}

export function subagentOf(state: SessionState, id: string | undefined): Subagent | undefined {
  return state.subagents.find((subagent) => subagent.id === id);
}

/** A subagent has its own window. */
export function windowOf(state: SessionState, agent: string | undefined): Window {
  return agent === undefined ? state.window : (subagentOf(state, agent)?.window ?? emptyWindow());
}

/** Whether the call's end is on record. Before `record` has run, that shows a payload that was delivered twice. */
export function isSettled(state: SessionState, agent: string | undefined, callId: string): boolean {
  return windowOf(state, agent).settled.includes(callId);
}

function admit(state: SessionState, id: string): Subagent {
  const known = subagentOf(state, id);
  if (known) return known;
  const subagent: Subagent = { id, finished: false, window: emptyWindow() };
  const idle = state.subagents.findIndex(({ finished }) => finished);
  if (state.subagents.length === REMEMBERED_SUBAGENTS && idle >= 0) state.subagents.splice(idle, 1);
  pushCapped(state.subagents, subagent, REMEMBERED_SUBAGENTS);
  return subagent;
}

function evolve(state: SessionState, event: SessionEvent): SessionState {
  const subagent = event.agent === undefined ? undefined : admit(state, event.agent);
  const window = subagent?.window ?? state.window;
  state.seq = Math.max(state.seq, event.seq);
  state.startedAt ||= event.at;
  switch (event.type) {
    case 'tool.requested':
      addCall(window, event);
      state.workedAt = event.at;
      if (subagent) subagent.finished = false;
      else state.turnCalls++;
      break;
    case 'tool.completed':
      settleCall(window, event);
      state.workedAt = event.at;
      break;
    case 'tool.refused':
      if (event.action === 'deny') settleCall(window, event);
      break;
    case 'subagent.finished':
      Object.assign(admit(state, event.agent), { finished: true, window: emptyWindow() });
      break;
    case 'session.started':
    case 'session.ended':
    case 'turn.started':
    case 'turn.ended':
      if (event.type === 'session.started') Object.assign(state, { host: event.host, direct: event.direct });
      if (event.type !== 'session.started' || event.source !== 'compact') {
        state.scannedAt = event.at;
        state.workedAt = undefined;
      }
      if (event.type === 'turn.started' && !subagent) state.turnCalls = 0;
      state.boundary = { type: event.type, at: event.at, seq: event.seq };
      break;
  }
  return state;
}

export const SESSION: SessionProjection<SessionState> = { over: 'session', name: 'session', initial, evolve };
