import { evolveSession, type SessionState } from '../engine/session.js';
import { isDecision, type LedgerEvent } from '../events/types.js';
import type { Decisions } from '../features/delegation/preferences.js';
import type { Project } from '../platform/project.js';
import {
  cachedSession,
  decisionsVersion,
  dropIfStale,
  loadDecisions,
  loadSession,
  markStale,
  saveSession,
} from './cache/sessions.js';
import { acquireLock } from './segments/lock.js';
import { DECISIONS } from './segments/segments.js';
import { SegmentWriter, writeClosedSegment } from './segments/writer.js';

/** After this long without the lock, the events go into a segment of their own and the tool runs. */
const LOCK_WAIT_MS = 1000;

interface Change {
  events: readonly LedgerEvent[];
  effects?: readonly (() => void)[];
}

/** Folds in what a killed writer appended without updating the caches. */
function heal(project: Project, writer: SegmentWriter): void {
  for (const event of writer.unaccounted()) {
    const state = isDecision(event) ? undefined : cachedSession(project, event.session);
    if (!state || isDecision(event) || event.seq <= state.seq) continue;
    evolveSession(state, event);
    saveSession(project, state);
  }
}

export function storeDecisions(project: Project, events: readonly LedgerEvent[]): void {
  const decisions = events.filter(isDecision);
  if (decisions.length > 0) writeClosedSegment(project, decisions, DECISIONS);
}

/**
 * Optimistic locking. `decide` runs without the lock, against the session's version. If that version has moved by
 * the time the lock is held, it runs again on the new state, so events are only ever appended to the state they
 * were decided on. `decide` must fold its events into the state that it is given.
 */
export function transact<T extends Change>(
  project: Project,
  session: { id: string; isNew?: boolean },
  decide: (state: SessionState, decisions: Decisions) => T,
): T {
  const versionOf = (state: SessionState): string => `${state.seq} ${decisionsVersion(project)}`;
  const attempt = (state: SessionState): { expected: string; state: SessionState; change: T } => ({
    expected: versionOf(state),
    state,
    change: decide(state, loadDecisions(project)),
  });

  const cached = cachedSession(project, session.id);
  const hopeful = cached && attempt(cached);
  if (hopeful && hopeful.change.events.length === 0 && !hopeful.change.effects?.length) return hopeful.change;

  const release = acquireLock(project.local, LOCK_WAIT_MS);
  try {
    const writer = release && new SegmentWriter(project);
    if (writer) heal(project, writer);
    const wasStale = writer && dropIfStale(project, session.id);
    const current = loadSession(project, session.id, session.isNew);
    const { state, change } = !wasStale && hopeful?.expected === versionOf(current) ? hopeful : attempt(current);
    const ordinary = change.events.filter((event) => !isDecision(event));
    storeDecisions(project, change.events);
    if (writer) {
      if (ordinary.length > 0) writer.append(ordinary);
      saveSession(project, state);
      writer.commit();
    } else if (ordinary.length > 0) {
      // Before, in case this process is killed; after, in case a holder has cleared the mark meanwhile.
      markStale(project, session.id);
      writeClosedSegment(project, ordinary);
      markStale(project, session.id);
    }
    for (const effect of change.effects ?? []) effect();
    return change;
  } finally {
    release?.();
  }
}
