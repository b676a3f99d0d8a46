/** Sorts a run's failing tests into those that failed before the session's first edit, and the rest. */

import { type Check, covers, isInside, isSameCheck, picks } from '../../analysis/checks/covering.js';
import { formOf, reachOf } from '../../analysis/checks/form.js';
import { byTime } from '../../events/order.js';
import { isWithin } from '../lessons/guardrail.js';
import { isTrunk } from '../lessons/history.js';
import { hashOfTest, type RecentRuns, type SessionRuns, type TestRun } from './runs.js';

/** An older run says too little of the code that a session found. */
const FRESH_DAYS = 14;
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

type FormedRun = TestRun & Check;

function namesEveryFailure({ passed, failed, tests, piped, command, kind }: TestRun): boolean {
  if (passed) return true;
  if (tests.length === 0 || STOPS_EARLY.test(command)) return false;
  // A linter counts errors, and names the files that they are in.
  return kind === 'test' && failed !== undefined ? failed <= tests.length : !piped && !CUT_AT.includes(tests.length);
}

/** Whether a run could have run this test of `check`. In doubt it did, since a wrong "it failed before" is the worse error. */
function mayHaveRun(run: Check, check: Check, test: string): boolean {
  if (reachOf(run.form) === 'whole') return isInside(check.dir ?? '', run.dir ?? '');
  return covers(run, check) || picks(run.form, test);
}

/** Runs whose names can be compared with those of `check`, oldest first. */
function comparable(check: Check, own: SessionRuns, recent: RecentRuns, firstEditAt: string): FormedRun[] {
  const alike = (runs: readonly TestRun[]): FormedRun[] =>
    runs
      .filter(({ kind }) => kind === check.kind)
      .map((run) => ({ form: formOf(run.command), ...run }))
      .filter((run) =>
        run.kind === 'test' ? !run.dir || !check.dir || run.dir === check.dir : isSameCheck(run, check),
      );
  const others = alike(
    recent.runs.filter((run) => run.session !== own.session && isWithin(FRESH_DAYS, run.at, firstEditAt)),
  );
  const near = others.filter(({ branch }) => !branch || own.branches.length === 0 || own.branches.includes(branch));
  // A trunk's runs stand in for a branch that has had none.
  const onTrunk = others.filter(({ branch }) => isTrunk(branch));
  return [...(near.length > 0 ? near : onTrunk), ...alike([...own.before, ...own.after])].sort(byTime);
}

export const isAmong = (runs: readonly TestRun[], run: TestRun): boolean => runs.some(({ id }) => id === run.id);

/** Undefined unless some of `tests` failed before the first edit, and in every run since. `now` is the run that named them. */
export function compare(
  now: TestRun,
  tests: readonly string[],
  own: SessionRuns,
  recent: RecentRuns,
): Comparison | undefined {
  const first = own.edits?.first;
  if (!first) return undefined;
  const check = { form: formOf(now.command), ...now };
  const runs = comparable(check, own, recent, first).filter(({ id }) => id !== now.id);
  const isEarlier = (run: TestRun): boolean => run.at < first || isAmong(own.before, run);
  const groups: Record<'old' | 'fresh' | 'unknown', string[]> = { old: [], fresh: [], unknown: [] };
  const evidence: TestRun[] = [];
  for (const test of tests) {
    const failsIn = (run: TestRun): boolean => run.tests.includes(hashOfTest(test));
    const clears = (run: FormedRun): boolean => !failsIn(run) && namesEveryFailure(run) && mayHaveRun(run, check, test);
    const standing = runs.slice(runs.findLastIndex(clears) + 1);
    const then = standing.findLast((run) => isEarlier(run) && failsIn(run));
    // Only this very check is sure to have run the test. Another session's run may be of other code.
    const baseline = runs.findLast(
      (run) => clears(run) && isSameCheck(run, check) && (isEarlier(run) || isAmong(own.after, run)),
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
