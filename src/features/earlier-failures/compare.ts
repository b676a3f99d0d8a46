/** Sorts a run's failing tests into those that failed before the session's first edit, and the rest. */
import { byTime } from '../../events/order.js';
import type { CheckRun } from '../../events/values.js';
import { isNarrow } from '../lessons/check-summary.js';
import { isWithin } from '../lessons/guardrail.js';
import { hashOfTest, type RecentRuns, type SessionRuns, type TestRun } from './runs.js';

/** An older run says too little of the code that a session found. */
const FRESH_DAYS = 14;
/** Other branches are cut from these, so their runs stand in for a branch that has had none. */
const TRUNKS = ['main', 'master', 'trunk', 'develop'];
const STOPS_EARLY = / (-x|--bail|--maxfail|--exitfirst|-{1,2}fail-?fast|--stop-on-\w+|--max-failures)\b/;
/** How many names a call's event holds, and how many are read at all. A list of that length may have been cut. */
const CUT_AT = [5, 50];

export interface Comparison {
  /** The latest run from before the first edit in which one of `old` failed. */
  then: TestRun;
  /** Whether another session edited files between that run and this session's first edit. */
  editedBetween: boolean;
  old: string[];
  /** An earlier run covered these, and they did not fail in it. */
  fresh: string[];
  /** Nothing on record says either way. */
  unknown: string[];
}

type Check = Pick<CheckRun, 'kind' | 'command' | 'dir'>;

const isSameCheck = (a: Check, b: Check): boolean => a.kind === b.kind && a.command === b.command && a.dir === b.dir;

function namesEveryFailure({ passed, failed, tests, piped, command, kind }: TestRun): boolean {
  if (passed) return true;
  if (tests.length === 0 || STOPS_EARLY.test(command)) return false;
  // A linter counts errors, and names the files that they are in.
  return kind === 'test' && failed !== undefined ? failed <= tests.length : !piped && !CUT_AT.includes(tests.length);
}

/** Whether a run could have run this test of `check`. In doubt it did, since a wrong "it failed before" is the worse error. */
function mayCover(run: TestRun, check: Check, test: string): boolean {
  if (!isNarrow({ kind: run.kind, command: run.command, outcome: 'passed' })) return !run.dir || run.dir === check.dir;
  const picked = run.command.match(/[\w.-]{4,}/g)?.slice(1) ?? [];
  return run.command === check.command || picked.some((word) => word !== 'test' && test.includes(word));
}

/** Runs whose names can be compared with those of `check`, oldest first. */
function comparable(check: Check, own: SessionRuns, recent: RecentRuns, firstEditAt: string): TestRun[] {
  const isAlike = (run: TestRun): boolean =>
    check.kind === 'test'
      ? run.kind === 'test' && (!run.dir || !check.dir || run.dir === check.dir)
      : isSameCheck(run, check);
  const others = recent.runs.filter(
    (run) => run.session !== own.session && isWithin(FRESH_DAYS, run.at, firstEditAt) && isAlike(run),
  );
  const near = others.filter(({ branch }) => !branch || own.branches.length === 0 || own.branches.includes(branch));
  const onTrunk = others.filter(({ branch = '' }) => TRUNKS.includes(branch));
  return [...(near.length > 0 ? near : onTrunk), ...[...own.before, ...own.after].filter(isAlike)].sort(byTime);
}

/** Undefined unless some of `tests` failed before the first edit, and in every run since. `now` is the run that named them. */
export function compare(
  now: TestRun,
  tests: readonly string[],
  own: SessionRuns,
  recent: RecentRuns,
): Comparison | undefined {
  const first = own.edits?.first;
  if (!first) return undefined;
  const runs = comparable(now, own, recent, first).filter(({ id }) => id !== now.id);
  const isEarlier = (run: TestRun): boolean => run.at < first || own.before.includes(run);
  const groups: Record<'old' | 'fresh' | 'unknown', string[]> = { old: [], fresh: [], unknown: [] };
  const evidence: TestRun[] = [];
  for (const test of tests) {
    const failsIn = (run: TestRun): boolean => run.tests.includes(hashOfTest(test));
    const clears = (run: TestRun): boolean => !failsIn(run) && namesEveryFailure(run) && mayCover(run, now, test);
    const standing = runs.slice(runs.findLastIndex(clears) + 1);
    const then = standing.findLast((run) => isEarlier(run) && failsIn(run));
    // Only this very check is sure to have run the test. Another session's run may be of other code.
    const baseline = runs.findLast(
      (run) => isSameCheck(run, now) && (isEarlier(run) || own.after.includes(run)) && clears(run),
    );
    if (then) evidence.push(then);
    groups[then ? 'old' : baseline ? 'fresh' : 'unknown'].push(test);
  }
  const then = evidence.sort(byTime).at(-1);
  if (!then) return undefined;
  const editedBetween = recent.edits.some(
    (edits) => edits.session !== own.session && edits.last > then.at && edits.first < first,
  );
  return { then, editedBetween, ...groups };
}
