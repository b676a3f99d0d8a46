/** How a feature says what it wants to know of the ledger. The store does the reading, ordering and caching. */
import type { Decision, SessionEvent } from '../events/types.js';

/** Folds one session's events, in the session's own order. The state must survive `JSON.stringify`, and stay bounded. */
export interface SessionProjection<State> {
  over: 'session';
  name: string;
  initial(session: string): State;
  /**
   * May update `state` in place, since a replay calls it a million times. `earlier` has the projections that are
   * registered before this one, with `event` already folded in.
   */
  evolve(state: State, event: SessionEvent, earlier: SessionStates): State;
  /** For a state of a few numbers: it is kept at hand for every session, however old. */
  keptForAll?: true;
}

export interface SessionStates {
  of<State>(projection: SessionProjection<State>): State;
}

/** Folds the decisions, which outlive sessions, from the lowest revision to the highest. */
export interface DecisionProjection<State> {
  over: 'decisions';
  initial(): State;
  evolve(state: State, event: Decision): State;
}

/** Derives a value from the latest sessions. The store keeps it, so that a tool call never waits for the ledger. */
export interface Summary<State> {
  over: 'latest';
  name: string;
  derive(ledger: Latest): State;
}

/** The part of the folded ledger that costs the same to read however old the project is. */
export interface Latest {
  /** The states of the last 200 sessions that made a call, or of `count` of them, the latest first. */
  latest<State>(projection: SessionProjection<State>, count?: number): State[];
  decided<State>(projection: DecisionProjection<State>): State;
}

/** The whole ledger, folded. */
export interface Ledger extends Latest {
  /** The state of every session, for a projection that is `keptForAll`. */
  every<State>(projection: SessionProjection<State>): State[];
  counts(): { events: number; sessions: number };
  /** Covers all projected state. Within one release, replays of equal sets of events give the same. */
  digest(): string;
}

export type Projections = readonly SessionProjection<unknown>[];
