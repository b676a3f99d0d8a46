/** Which failures still stand, each on its own branch. */
import { posix } from 'node:path';
import { covers, hasWider, picks, settles } from '../../analysis/checks/covering.js';
import { reachOf } from '../../analysis/checks/form.js';
import { isFixedBy } from '../../analysis/checks/formatters.js';
import { byTime } from '../../events/order.js';
import type { CheckRun } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import { isWithin, RECURRED } from './guardrail.js';
import { countSessions, type History, isTrunk, mayShareBranch, type PastRun } from './history.js';

/** A failure fades after so many days, or so many sessions that worked on its branch without running it. */
const FADES = { days: 14, sessions: 10, sessionsIfOneOff: 3 };

export interface Failure extends Pick<CheckRun, 'failed' | 'failing'> {
  /** Absent where the ledger does not say. `HEAD` is a detached one. */
  branch?: string;
  /** The first failure in a row. */
  since: string;
  editedSince: boolean;
}

/** Whether the check is how this project is checked, and not a look at one spot. */
function isTelling(failure: PastRun, same: readonly PastRun[], { runs }: History): boolean {
  const { kind, form } = failure;
  const reach = reachOf(form);
  if (reach === 'whole') return true;
  // `tsc one.ts` ignores the project's settings, so it may never pass.
  if (reach === 'pinpoint' && kind !== 'test' && !same.some(({ outcome }) => outcome === 'passed')) return false;
  // In a young project, `pytest tests` may be all there is.
  return countSessions(same) >= RECURRED || (form.filters.length === 0 && !hasWider(failure, runs));
}

/** Whether each test that failed has since passed by itself, or each file with a finding has been edited. */
function isEachDealtWith(failure: PastRun, passes: readonly PastRun[], edited: readonly string[]): boolean {
  const { kind, dir = '', failed = 0, failing = [] } = failure;
  if (failing.length === 0) return false;
  if (kind !== 'test') return failing.every((file) => edited.includes(posix.join(dir, file)));
  return (
    failed <= failing.length &&
    failing.every((name) => passes.some((run) => run.kind === kind && picks(run.form, name)))
  );
}

function standing(failure: PastRun, same: readonly PastRun[], history: History): Failure | undefined {
  const isHabit = countSessions(same) >= RECURRED;
  if (!isWithin(FADES.days, failure.at, history.latest)) return undefined;
  const isHere = (moment: { branch?: string }): boolean => mayShareBranch(moment, failure);
  const later = history.runs.slice(history.runs.indexOf(failure) + 1);
  const laterEdits = history.edits.filter((edit) => byTime(edit, failure) > 0);
  const [runs, edits] = [later.filter(isHere), laterEdits.filter(isHere)];
  const rewrites = history.rewrites.filter((rewrite) => byTime(rewrite, failure) >= 0 && isHere(rewrite));
  const passes = runs.filter(({ outcome }) => outcome === 'passed');
  const followsEdit = (run: PastRun): boolean =>
    laterEdits.some((edit) => mayShareBranch(edit, run) && byTime(edit, run) <= 0);

  const supersedes = (run: PastRun): boolean => {
    if (run.outcome === 'failed') return run.form.job === failure.form.job && covers(run, failure);
    // Once fixed, `tsc | head` prints nothing. That is no pass, but the failure is no longer known to stand.
    if (run.outcome === 'unknown') return covers(run, failure) && followsEdit(run);
    return settles(run, failure, followsEdit(run));
  };
  // A trunk is fixed on another branch, whose events come with the merge.
  const isFixedElsewhere = (run: PastRun): boolean =>
    run.outcome === 'passed' && settles(run, failure, false) && followsEdit(run);
  const sessionsSince = countSessions([...runs, ...edits].filter(({ session }) => session !== failure.session));
  const isOver =
    sessionsSince >= (isHabit ? FADES.sessions : FADES.sessionsIfOneOff) ||
    runs.some(supersedes) ||
    rewrites.some((rewrite) => isFixedBy(rewrite, failure, rewrite.id === failure.id)) ||
    isEachDealtWith(
      failure,
      passes,
      edits.map(({ file }) => file),
    ) ||
    (isTrunk(failure.branch) && later.some(isFixedElsewhere));
  if (isOver) return undefined;

  const lastPass = history.runs.findLast((run) => run.outcome === 'passed' && isHere(run) && covers(run, failure));
  const first = same.find(
    (run) => run.outcome === 'failed' && isHere(run) && (!lastPass || byTime(run, lastPass) >= 0),
  );
  const { branch, failed, failing } = failure;
  const editedSince = edits.length > 0 || rewrites.some(({ id }) => id !== failure.id);
  return { branch, since: (first ?? failure).at, failed, failing, editedSince };
}

/** The failures that stand, by the run that last showed each. `all` includes those of a look at one spot. */
export function standingFailures(history: History, which: 'telling' | 'all' = 'telling'): Map<PastRun, Failure> {
  const found = new Map<PastRun, Failure>();
  for (const same of groupBy(history.runs, ({ work }) => work).values()) {
    const lastOnBranch = new Map(same.filter(({ outcome }) => outcome === 'failed').map((run) => [run.branch, run]));
    for (const run of lastOnBranch.values()) {
      const failure = (which === 'all' || isTelling(run, same, history)) && standing(run, same, history);
      if (failure) found.set(run, failure);
    }
  }
  return found;
}
