import { byRevision } from '../events/order.js';
import type { Decision, SessionEvent } from '../events/types.js';
import type { DecisionProjection, Projections, SessionProjection, SessionStates } from './projection.js';

/** A session's fold as a cache holds it. */
export interface Folded {
  session: string;
  /** The highest sequence number so far: the version that an append expects. */
  seq: number;
  /** In the order of the projections. */
  states: unknown[];
}

/** One session under all projections: the one fold behind the hook, replay, import and backtest. */
export class SessionFold implements SessionStates {
  constructor(
    private readonly projections: Projections,
    readonly folded: Folded,
  ) {}

  static empty(projections: Projections, session: string): SessionFold {
    return new SessionFold(projections, { session, seq: 0, states: projections.map((one) => one.initial(session)) });
  }

  of<State>(projection: SessionProjection<State>): State {
    const index = this.projections.indexOf(projection);
    if (index < 0) throw new Error(`no feature lists the projection "${projection.name}"`);
    return this.folded.states[index] as State;
  }

  add(event: SessionEvent): void {
    const { folded } = this;
    let index = 0;
    folded.seq = Math.max(folded.seq, event.seq);
    for (const projection of this.projections) {
      folded.states[index] = projection.evolve(folded.states[index], event, this);
      index++;
    }
  }
}

export function foldDecisions<State>(projection: DecisionProjection<State>, decisions: readonly Decision[]): State {
  return decisions.toSorted(byRevision).reduce((state, event) => projection.evolve(state, event), projection.initial());
}
