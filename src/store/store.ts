import type { LedgerEvent } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { appendToSession, type Stream, writeDecisions } from './append.js';
import { loadDecisions } from './cache/decisions.js';
import { SessionCache } from './cache/sessions.js';
import { Snapshots } from './cache/snapshots.js';
import { lastDerived, summarise } from './cache/summaries.js';
import { readDecisions } from './decisions.js';
import { foldDecisions } from './fold.js';
import { Journal, type Stamper } from './journal.js';
import type { DecisionProjection, Ledger, Projections, SessionProjection, Summary } from './projection.js';
import { eventsOfRange, type GitRange } from './range.js';
import { timeline } from './timeline.js';

/** What a commit range adds, the decisions alone, or by default everything. */
export type Query = { range?: GitRange; only?: 'decisions' };

/** Every sound event once, oldest first, with purges applied. It streams, and writes nothing. */
export function read(project: Project, { range, only }: Query = {}): Iterable<LedgerEvent> {
  if (only === 'decisions') return readDecisions(project).decisions;
  return range ? eventsOfRange(project, range) : timeline(project);
}

/** A project's ledger. Dropping repeats, purges, order and invalidation all happen behind its three calls. */
export class Store {
  /** The folded ledger that summaries and questions go by. It is read once, until an append or `snapshots.expire()`. */
  readonly snapshots: Snapshots;

  constructor(
    readonly project: Project,
    readonly projections: Projections,
  ) {
    this.snapshots = new Snapshots(project, projections);
  }

  read(query?: Query): Iterable<LedgerEvent> {
    return read(this.project, query);
  }

  /** One session's state. */
  aggregate<State>(projection: SessionProjection<State>, session: string): State;
  /** A summary: of the ledger as it is now, or as it was `last` derived, which reads no segment. */
  aggregate<State>(summary: Summary<State>, when?: 'last'): State;
  /** The state of the decisions, or the answer to a question about the whole ledger. */
  aggregate<State>(wanted: DecisionProjection<State> | ((ledger: Ledger) => State)): State;
  aggregate<State>(
    wanted: SessionProjection<State> | Summary<State> | DecisionProjection<State> | ((ledger: Ledger) => State),
    which: string = '',
  ): State {
    const { project } = this;
    if (typeof wanted === 'function') return wanted(this.snapshots.whole());
    const { decisions, purged } = loadDecisions(project);
    switch (wanted.over) {
      case 'decisions':
        return foldDecisions(wanted, decisions);
      case 'session': {
        const sessions = new SessionCache(project, this.projections, purged);
        return (sessions.cached(which) ?? sessions.refold(which)).of(wanted);
      }
      case 'latest': {
        const kept = which === 'last' ? lastDerived(project, wanted, purged) : undefined;
        return kept ? kept.state : summarise(project, wanted, this.snapshots.latest());
      }
    }
  }

  /**
   * Stores what `decide` adds to the journal, and gives its result. It runs again when another writer got in first,
   * so it must change nothing itself. Without a `stream` it may add only decisions.
   */
  append<T>(stream: Stream | undefined, stamper: Stamper, decide: (journal: Journal) => T): T {
    try {
      if (stream) return appendToSession(this.project, this.projections, stream, stamper, decide);
      const journal = new Journal(undefined, loadDecisions(this.project).decisions, stamper);
      const result = decide(journal);
      writeDecisions(this.project, journal.events);
      return result;
    } finally {
      this.snapshots.expire();
    }
  }
}
