import type { LedgerEvent } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { appendToSession, type Stream, writeDecisions } from './append.js';
import { type Decided, loadDecisions } from './cache/decisions.js';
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

/**
 * For a reader that an agent waits for. `quick` takes the summary as it was last derived if a fresh one would take
 * long, and `last` whenever there is one. With neither to be had, the summary is of the decisions alone.
 */
export type Haste = 'quick' | 'last';

/** Every sound event once, oldest first, with purges applied. It streams, and writes nothing. */
export function read(project: Project, { range, only }: Query = {}): Iterable<LedgerEvent> {
  if (only === 'decisions') return readDecisions(project).decisions;
  return range ? eventsOfRange(project, range) : timeline(project);
}

/** A project's ledger. Dropping repeats, purges, order and invalidation all happen behind its three calls. */
export class Store {
  /** The folded ledger that summaries and questions go by. It is read once, until an append or `snapshots.expire()`. */
  readonly snapshots: Snapshots;
  /** Whether haste has had a summary leave the sessions out. */
  hasSkimped = false;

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
  /** A summary of the ledger as it is now, unless there is `haste`. */
  aggregate<State>(summary: Summary<State>, haste?: Haste): State;
  /** The state of the decisions, or the answer to a question about the whole ledger. */
  aggregate<State>(wanted: DecisionProjection<State> | ((ledger: Ledger) => State)): State;
  aggregate<State>(
    wanted: SessionProjection<State> | Summary<State> | DecisionProjection<State> | ((ledger: Ledger) => State),
    which: string = '',
  ): State {
    const { project } = this;
    if (typeof wanted === 'function') return wanted(this.snapshots.whole());
    const decided = loadDecisions(project);
    const { decisions, purged } = decided;
    switch (wanted.over) {
      case 'decisions':
        return foldDecisions(wanted, decisions);
      case 'session': {
        const sessions = new SessionCache(project, this.projections, purged);
        return (sessions.cached(which) ?? sessions.refold(which)).of(wanted);
      }
      case 'latest':
        return this.summaryOf(wanted, which, decided);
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

  private summaryOf<State>(summary: Summary<State>, haste: string, { decisions, purged }: Decided): State {
    const { project, snapshots } = this;
    if (!haste) return summarise(project, summary, snapshots.latest());
    const kept = lastDerived(project, summary, purged);
    const snapshot = kept && haste === 'last' ? undefined : snapshots.latestIfQuick();
    if (snapshot) return summarise(project, summary, snapshot);
    if (kept) return kept.state;
    this.hasSkimped = true;
    return summary.derive({ latest: () => [], decided: (projection) => foldDecisions(projection, decisions) });
  }
}
