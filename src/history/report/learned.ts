/** The report's checks and lessons, from the derivation that `orch lessons` uses, so that the two agree. */
import { projectionsOf } from '../../engine/pipeline.js';
import { isDecision, type LedgerEvent } from '../../events/types.js';
import type { CheckRun } from '../../events/values.js';
import { FEATURES } from '../../features/index.js';
import type { Lessons } from '../../features/lessons/derive.js';
import { typedAtRoot } from '../../features/lessons/guardrail.js';
import { compareText } from '../../platform/text.js';
import { type Latest, SessionFold } from '../../store/index.js';

/** As many as the store gives a summary. */
const LATEST_SESSIONS = 200;

/** A check with a failure that stands, or one by which the project is usually checked. */
export interface CheckStatus {
  command: string;
  /** The outcome and time of its last run. */
  latest: CheckRun['outcome'];
  at: string;
  editedSince: boolean;
  flaky: boolean;
  /** One a branch. */
  failures: { branch?: string; since: string; failed?: number; failing: string[] }[];
}

/** Failing checks first. */
export function checkStatuses({ checks }: Lessons): CheckStatus[] {
  return checks
    .filter(({ failures, usual }) => failures ?? usual)
    .map((check) => ({
      command: typedAtRoot(check),
      latest: check.outcome,
      at: check.at,
      editedSince: check.editedSince,
      flaky: check.flips > 0,
      failures: (check.failures ?? []).map(({ branch, since, failed, failing = [] }) => ({
        branch,
        since,
        failed,
        failing,
      })),
    }))
    .sort((a, b) => Number(b.failures.length > 0) - Number(a.failures.length > 0));
}

/** Folds the events that a filter keeps as the store folds the whole ledger. A range may not be checked out at all. */
export class Selection {
  private readonly projections = projectionsOf(FEATURES);
  private readonly sessions = new Map<string, { fold: SessionFold; calledAt: string }>();

  *reading(events: Iterable<LedgerEvent>): Generator<LedgerEvent> {
    for (const event of events) {
      yield event;
      if (isDecision(event)) continue;
      const { session } = event;
      const held = this.sessions.get(session) ?? { fold: SessionFold.empty(this.projections, session), calledAt: '' };
      held.fold.add(event);
      if (event.type === 'tool.requested') held.calledAt = event.at;
      this.sessions.set(session, held);
      if (this.sessions.size < 2 * LATEST_SESSIONS) continue;
      const kept = this.latest(LATEST_SESSIONS);
      for (const [id, { fold }] of this.sessions) if (id !== session && !kept.includes(fold)) this.sessions.delete(id);
    }
  }

  /** The decisions stay those of `whole`. */
  within(whole: Latest): Latest {
    return {
      latest: (projection, count = LATEST_SESSIONS) => this.latest(count).map((fold) => fold.of(projection)),
      decided: (projection) => whole.decided(projection),
    };
  }

  private latest(count: number): SessionFold[] {
    return [...this.sessions.values()]
      .filter(({ calledAt }) => calledAt)
      .sort((a, b) => compareText(b.calledAt, a.calledAt))
      .slice(0, count)
      .map(({ fold }) => fold);
  }
}
