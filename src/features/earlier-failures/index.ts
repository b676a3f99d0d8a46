/** Tells an agent, once, which of a check's failing tests already failed before its session's first edit. */
import type { Feature } from '../../engine/feature.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { isOn } from '../../engine/settings/settings.js';
import type { CheckRun } from '../../events/values.js';
import { compare } from './compare.js';
import { hashOfTest, RECENT_RUNS, RUNS } from './runs.js';
import { wordComparison } from './wording.js';

/** The names as they were stored, so that masking cannot make one test two. */
function failingTests({ events }: CallStep<'post'>, { command, dir, failing = [] }: CheckRun): string[] {
  const more = events.flatMap((event) =>
    event.type === 'check.itemised' && event.command === command && event.dir === dir ? event.failing : [],
  );
  return [...failing, ...more];
}

function tellOf(step: CallStep<'post'>, event: string, check: CheckRun): string[] {
  const own = step.stateOf(RUNS);
  const now = own.after.find((run) => run.id === event && run.command === check.command && run.dir === check.dir);
  const tests = failingTests(step, check);
  const found = now && tests.length > 0 && compare(now, tests, own, step.summary(RECENT_RUNS));
  if (!found) return [];
  const seen = own.after.filter(({ id, agent }) => id !== event && agent === now.agent).flatMap((run) => run.tests);
  return found.old.every((test) => seen.includes(hashOfTest(test))) ? [] : [wordComparison(now, found, own)];
}

const tell: Middleware = {
  name: 'earlier-failures',
  stage: 'advise',

  post(step): Outcome | undefined {
    const completed = step.events.find((event) => event.type === 'tool.completed');
    const failed = completed?.checks?.filter(({ outcome }) => outcome === 'failed') ?? [];
    const lines = completed ? failed.flatMap((check) => tellOf(step, completed.id, check)) : [];
    return lines.length > 0 ? { context: lines.join('\n') } : undefined;
  },
};

export const earlierFailures: Feature = {
  projections: [RUNS],
  middleware: [tell],
  refresh({ store, settings }, by): void {
    if (by !== 'nobody' && isOn(settings, 'earlier-failures')) store.aggregate(RECENT_RUNS);
  },
};
