import { isDecision, type LedgerEvent } from '../events/types.js';
import { InputError } from '../platform/errors.js';
import { acquireLock } from '../platform/lock.js';
import type { Project } from '../platform/project.js';
import { type Decided, loadDecisions } from './cache/decisions.js';
import { markStale, SessionCache } from './cache/sessions.js';
import type { SessionFold } from './fold.js';
import type { Cue } from './footprint/cue.js';
import { Placement } from './footprint/placement.js';
import { Journal, type Stamper } from './journal.js';
import type { Projections } from './projection.js';
import { writeClosedSegment, writeDecisionSegment } from './segments/writer.js';

/** After this long without the lock, the events go into a segment of their own and the tool runs. */
const LOCK_WAIT_MS = 1000;
const COMMAND_WAIT_MS = 15_000;

/** The session to append to. */
export interface Stream {
  session: string;
  /** What the host says of it. A `resumed` one may have gone on in another clone meanwhile, so it is folded anew. */
  start?: 'new' | 'resumed';
  cue?: Cue;
  /** Asked at the last moment, since a process can be stopped for any time. If it holds, nothing is written. */
  isWithdrawn?(): boolean;
}

interface Attempt<T> {
  /** The version of the session and the decisions that it was decided on. */
  expected: string;
  fold: SessionFold;
  events: LedgerEvent[];
  result: T;
}

const versionOf = ({ folded }: SessionFold, { version }: Decided): string => `${folded.seq} ${version}`;

/** Folds in what a killed writer appended without updating the caches. */
function heal(sessions: SessionCache, placement: Placement): void {
  for (const event of placement.unaccounted()) {
    const fold = isDecision(event) ? undefined : sessions.cached(event.session);
    if (!fold || isDecision(event) || event.seq <= fold.folded.seq) continue;
    fold.add(event);
    sessions.save(fold);
  }
}

/** Runs `use` under the lock, outside any session. Undefined when another process holds the lock for `waitMs`. */
export function withPlacement<T>(
  project: Project,
  use: (placement: Placement) => T,
  waitMs: number = LOCK_WAIT_MS,
): T | undefined {
  const release = acquireLock(project.local, waitMs);
  if (!release) return undefined;
  try {
    const placement = new Placement(project);
    for (const { session } of placement.unaccounted()) if (session) markStale(project, session);
    const result = use(placement);
    placement.commit();
    return result;
  } finally {
    release();
  }
}

/** Has the next append begin a new segment, so that a command may rewrite those that there are. */
export function closeOpenSegments(project: Project): void {
  const close = (placement: Placement): true => {
    placement.close();
    return true;
  };
  if (!withPlacement(project, close, COMMAND_WAIT_MS)) {
    throw new InputError("another process holds the ledger's lock; try again");
  }
}

/** Needs no lock, since two decisions with one revision are ordered by their ids. */
export function writeDecisions(project: Project, events: readonly LedgerEvent[]): void {
  const decisions = events.filter(isDecision);
  if (decisions.length > 0) writeDecisionSegment(project, decisions);
}

/**
 * Optimistic locking. `decide` runs without the lock, against the session's version. If that version has moved by
 * the time the lock is held, it runs again on the new state, so events are only ever appended to the state they
 * were decided on.
 */
export function appendToSession<T>(
  project: Project,
  projections: Projections,
  { session, start, cue, isWithdrawn }: Stream,
  stamper: Stamper,
  decide: (journal: Journal) => T,
): T {
  const attempt = (fold: SessionFold, decided: Decided): Attempt<T> => {
    const journal = new Journal(fold, decided.decisions, stamper);
    return { expected: versionOf(fold, decided), fold, events: journal.events, result: decide(journal) };
  };
  const cachedIn = (sessions: SessionCache): SessionFold | undefined =>
    start === 'resumed' ? undefined : sessions.cached(session);

  const before = loadDecisions(project);
  const seen = cachedIn(new SessionCache(project, projections, before.purged));
  const hopeful = seen && attempt(seen, before);
  if (hopeful?.events.length === 0) return hopeful.result;

  const release = acquireLock(project.local, LOCK_WAIT_MS);
  try {
    const decided = loadDecisions(project);
    const sessions = new SessionCache(project, projections, decided.purged);
    const placement = release && new Placement(project);
    if (placement) {
      heal(sessions, placement);
      sessions.dropIfStale(session);
    }
    const cached = cachedIn(sessions);
    const { fold, events, result } =
      cached && hopeful?.expected === versionOf(cached, decided)
        ? hopeful
        : attempt(cached ?? sessions.refold(session, start === 'new'), decided);
    const ordinary = events.filter((event) => !isDecision(event));
    if (isWithdrawn?.()) return result;
    writeDecisions(project, events);
    if (placement) {
      if (ordinary.length > 0) placement.append(ordinary, cue, session);
      sessions.save(fold);
      placement.commit();
    } else if (ordinary.length > 0) {
      // Before, in case this process is killed; after, in case a holder has cleared the mark meanwhile.
      markStale(project, session);
      writeClosedSegment(project, ordinary);
      markStale(project, session);
    }
    return result;
  } finally {
    release?.();
  }
}
