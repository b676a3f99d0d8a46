import type { SessionEvent } from '../events/types.js';
import type { CallKind } from '../events/values.js';
import { evolvePace, freshPace, type Pace } from '../features/delegation/pace.js';
import { evolveSuggestions, type Suggestion } from '../features/delegation/suggestions.js';
import { pushCapped } from '../platform/lists.js';
import { addCall, emptyWindow, settleCall, type Window } from './window.js';

const REMEMBERED_SUBAGENTS = 32;
const REMEMBERED_HINTS = 40;

export interface Subagent {
  id: string;
  finished: boolean;
  /** Its own choice. Without one it inherits the session's. */
  intent?: string;
  window: Window;
}

/** All that a hook needs to know of a session. Every part is bounded, so the last call costs what the first did. */
export interface SessionState {
  id: string;
  /** The highest sequence number so far: the version that an append expects. */
  seq: number;
  host: string | undefined;
  /** The host asks and starts subagents itself. */
  direct?: true;
  startedAt: string;
  /** Changes on disk from before this time belong to an earlier turn. */
  scannedAt: string;
  intent: string | undefined;
  /** The last event that was not a tool's or a suggestion's, to tell a repeated payload. */
  boundary: { type: string; at: string; seq: number } | undefined;
  window: Window;
  subagents: Subagent[];
  pace: Pace;
  suggestions: Suggestion[];
  /** `<agent> <lesson>` for each hint given. */
  recalled: string[];
}

export function initialSession(id: string): SessionState {
  return {
    id,
    seq: 0,
    host: undefined,
    startedAt: '',
    scannedAt: '',
    intent: undefined,
    boundary: undefined,
    window: emptyWindow(),
    subagents: [],
    pace: freshPace(),
    suggestions: [],
    recalled: [],
  };
}

export function subagentOf(state: SessionState, id: string | undefined): Subagent | undefined {
  return state.subagents.find((subagent) => subagent.id === id);
}

/** A subagent has its own window. */
export function windowOf(state: SessionState, agent: string | undefined): Window {
  return agent === undefined ? state.window : (subagentOf(state, agent)?.window ?? emptyWindow());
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

/**
 * The one fold behind the hook, replay, import and backtest. It depends on nothing but its arguments, and updates
 * `state` in place because replay calls it a million times.
 */
export function evolveSession(state: SessionState, event: SessionEvent): void {
  const subagent = event.agent === undefined ? undefined : admit(state, event.agent);
  const window = subagent?.window ?? state.window;
  let settled: CallKind | undefined;
  state.seq = Math.max(state.seq, event.seq);
  state.startedAt ||= event.at;
  switch (event.type) {
    case 'lesson.recalled':
      pushCapped(state.recalled, `${event.agent ?? ''} ${event.lesson}`, REMEMBERED_HINTS);
      break;
    case 'intent.selected':
      (subagent ?? state).intent = event.intent;
      break;
    case 'tool.requested':
      addCall(window, event);
      if (subagent) subagent.finished = false;
      break;
    case 'tool.completed':
      settled = settleCall(window, event);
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
      if (event.type !== 'session.started' || event.source !== 'compact') state.scannedAt = event.at;
      state.boundary = { type: event.type, at: event.at, seq: event.seq };
      break;
  }
  if (!subagent) evolvePace(state.pace, event, settled);
  evolveSuggestions(state.suggestions, event);
}
