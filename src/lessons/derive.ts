import { byTime } from '../events/order.js';
import { type Decisions, preferencesOf } from '../projections/decisions.js';
import type { History, Run } from '../projections/history.js';

export interface Lessons {
  checks: Run[];
  preferences: ReturnType<typeof preferencesOf>;
}

export function deriveLessons(histories: readonly History[], decisions: Decisions): Lessons {
  const runs = histories.flatMap((history) => history.runs).sort(byTime);
  const latest = new Map(runs.map((run) => [`${run.dir} ${run.command}`, run]));
  return { checks: [...latest.values()].sort((a, b) => byTime(b, a)), preferences: preferencesOf(decisions) };
}
