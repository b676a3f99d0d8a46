/** The kinds `check-failed` and `check-stale`. */

import { posix } from 'node:path';
import {
  covers,
  isAlternative,
  isInside,
  isSameCheck,
  settles,
  shareEcosystem,
} from '../../analysis/checks/covering.js';
import { isPartial, sourceFilesOf, workOf } from '../../analysis/checks/form.js';
import { isFixedBy, mayHaveRewritten } from '../../analysis/checks/formatters.js';
import { unique } from '../../platform/lists.js';
import { listed } from '../../platform/text.js';
import { typedAtRoot } from '../lessons/guardrail.js';
import { type Edit, standing, type Work } from './calls.js';
import type { Contents } from './contents.js';
import { COMMIT_RECORD, type Finding, quoted } from './finding.js';
import { latestOf, type Run } from './runs.js';

const PROSE = /\.(md|markdown|rst|adoc)$/i;
const UNSEEN = 'Its outcome was not seen: run it in the foreground, with no pipe.';

const nameOf = (run: Run): string => quoted(typedAtRoot(run));
const about = (run: Run): string => `${run.kind} ${workOf(run.form, run.dir)} ${run.form.demands}`;

/** The step that gets a pass on the tip into the record. A run in a person's own terminal is not recorded. */
export function howToPass(check: string, { inWorkTree }: Contents): string {
  return inWorkTree
    ? `Have an agent run ${check} until it passes.`
    : `Have an agent run ${check} until it passes on the tip, with nothing uncommitted, then run ${COMMIT_RECORD}.`;
}

/** A verdict on the tip's content outranks one on other content, whichever came first. */
function outranks(pass: Run, failure: Run): boolean {
  const [passedOnTip, failedOnTip] = [pass, failure].map((run) => run.onTip && run.hasFingerprint);
  if (passedOnTip && !failedOnTip) return true;
  return pass.order > failure.order && !(failedOnTip && !pass.onTip);
}

const isLintOfFiles = ({ kind, form }: Run): boolean => kind !== 'test' && sourceFilesOf(form).length > 0;
const isTscOfFiles = (run: Run): boolean => run.form.program === 'tsc' && isLintOfFiles(run);

class CheckJudge {
  private readonly passes: Run[];
  private readonly unknown: Run[];

  constructor(
    private readonly work: Work,
    private readonly runs: readonly Run[],
    private readonly contents: Contents,
  ) {
    this.passes = latestOf(runs.filter(({ outcome }) => outcome === 'passed'));
    this.unknown = latestOf(runs.filter(({ outcome }) => outcome === 'unknown'));
  }

  findings(): Finding[] {
    const open = latestOf(this.runs.filter(({ outcome }) => outcome === 'failed')).filter((run) => this.isOpen(run));
    const failures = open.filter((run, at) => !open.slice(at + 1).some((later) => isSameCheck(later, run)));
    const sure = failures.filter((run) => !this.doubtAbout(run));
    const failed = failures
      .filter((run) => !sure.some((wide) => covers(wide, run) && !covers(run, wide)))
      .map((run) => this.failed(run));
    if (this.contents.isUnchanged) return failed;
    const found = [...failed, ...this.stale(sure)];
    const isAnswered = found.some(({ isWarning }) => !isWarning) || this.passes.some(({ onTip }) => onTip);
    return [...found, ...(isAnswered ? this.unproven() : this.unchecked())];
  }

  private isOpen(failure: Run): boolean {
    const isSettledBy = (pass: Run): boolean =>
      outranks(pass, failure) && settles(pass, failure, this.isEditedBetween(failure, pass));
    return !this.passes.some(isSettledBy) && !this.isOfLostFile(failure) && !this.isFormatted(failure);
  }

  private isEditedBetween(first: Run, second: Run): boolean {
    const isBetween = ({ call }: Edit): boolean => call.order > first.order && call.order <= second.order;
    return first.onTip !== second.onTip || this.work.edits.some(isBetween);
  }

  /** If the tip has the very files that failed, it lacks whatever a formatter wrote. */
  private isFormatted(failure: Run): boolean {
    if (failure.kind !== 'lint' || (failure.onTip && failure.hasFingerprint)) return false;
    const own = Math.floor(failure.order);
    return this.work.calls.some(({ order, request: { command, dir } = {}, result }) => {
      if (order < own || !command || !result || !mayHaveRewritten(result)) return false;
      return isFixedBy({ command, dir }, failure, order === own);
    });
  }

  /** Such as a scratch test, which cannot be run again. */
  private isOfLostFile({ form, dir = '.' }: Run): boolean {
    const paths = sourceFilesOf(form).map((file) => posix.join(dir, file));
    const isLost = (path: string): boolean =>
      !this.contents.has(path) && this.work.edits.some((edit) => edit.path === path);
    return paths.length > 0 && paths.every(isLost);
  }

  private unseenAfter(run: Run): boolean {
    return this.unknown.some((later) => later.order > run.order && covers(later, run));
  }

  /** Why a failure may say nothing of the tip. */
  private doubtAbout(failure: Run): string | undefined {
    if (isTscOfFiles(failure)) return "Given a file, it ignores the project's settings.";
    const other = this.passes.findLast((pass) => pass.onTip && outranks(pass, failure) && isAlternative(pass, failure));
    if (other && !isSameCheck(other, failure))
      return `${nameOf(other)} passed on the tip, and may be the way to run it here.`;
    if (failure.onTip) return undefined;
    if (isLintOfFiles(failure)) return 'It was of single files, on earlier content.';
    // Once fixed, `tsc | head` prints nothing. Tests that pass say so.
    if (failure.kind !== 'test' && this.unseenAfter(failure)) return `It ran again after a change. ${UNSEEN}`;
    return undefined;
  }

  private failed(run: Run): Finding {
    const doubt = this.doubtAbout(run);
    const names = run.failing?.length ? ` (${listed(run.failing.map(quoted), 3)})` : '';
    const after = doubt ?? (this.unseenAfter(run) ? `It ran again. ${UNSEEN}` : '');
    return {
      kind: 'check-failed',
      subject: about(run),
      message:
        `${nameOf(run)} last failed${names}${run.onTip ? '' : ', before the files last changed'}. ${after}`.trim(),
      fix: howToPass(isTscOfFiles(run) ? "the project's type check" : nameOf(run), this.contents),
      isWarning: doubt !== undefined,
    };
  }

  private editedAfter({ order }: Run): string[] {
    const later = this.work.edits.filter(({ call, path }) => call.order > order && this.contents.isChanged(path));
    return unique(later.map(({ path }) => path));
  }

  /** Whether `current` is check enough that `old` need not run again. Only tests stand in for tests. */
  private standsIn(current: Run, old: Run): boolean {
    if (isLintOfFiles(old)) return true;
    if (current.kind !== 'test' && current.kind !== old.kind) return false;
    if (isPartial(current.form) && (!isPartial(old.form) || (covers(old, current) && !covers(current, old))))
      return false;
    if (isInside(old.dir ?? '', current.dir ?? '') && shareEcosystem(current.form, old.form)) return true;
    const edited = this.editedAfter(old);
    return edited.length > 0 && !edited.some((path) => isInside(path, old.dir ?? ''));
  }

  /** Names the fewest checks that have to run again: tests before other kinds, and whole runs before narrow ones. */
  private stale(failures: readonly Run[]): Finding[] {
    const current = this.passes.filter(({ onTip }) => onTip);
    const rank = ({ kind, form }: Run): number => Number(isPartial(form)) + 2 * Number(kind !== 'test');
    const old = this.passes
      .filter((run) => ![...current, ...failures].some((other) => covers(other, run)) && !this.isOfLostFile(run))
      .sort((a, b) => rank(a) - rank(b) || b.order - a.order);
    const named: Run[] = [];
    return old.flatMap((run): Finding[] => {
      const isWarning = current.some((other) => this.standsIn(other, run));
      if ((isWarning && isPartial(run.form)) || named.some((other) => this.standsIn(other, run))) return [];
      if (!isWarning) named.push(run);
      const edited = this.editedAfter(run);
      const since =
        edited.length > 0
          ? `An agent has since changed ${listed(edited, 3)}.`
          : 'No later agent edit is on record: a person, a merge or a file that was never committed may be the cause.';
      const unseen = this.unseenAfter(run) ? ` It ran again. ${UNSEEN}` : '';
      const message = `${nameOf(run)} passed on other content than the tip. ${since}${unseen}`;
      return [
        { kind: 'check-stale', subject: about(run), message, fix: howToPass(nameOf(run), this.contents), isWarning },
      ];
    });
  }

  /** Agents' changes that no check has passed on. */
  private unchecked(): Finding[] {
    const paths = standing(this.work, this.contents, () => true).map(({ path }) => path);
    if (paths.length === 0) return [];
    const unseen = this.unknown.findLast(({ onTip }) => onTip);
    const ran = unseen ? ` ${nameOf(unseen)} ran. ${UNSEEN}` : '';
    return [
      {
        kind: 'check-stale',
        subject: 'unchecked',
        message: `An agent changed ${listed(paths, 3)}, and no check passed afterwards.${ran}`,
        fix: howToPass(unseen ? nameOf(unseen) : "the project's test command", this.contents),
        isWarning: paths.every((path) => PROSE.test(path)),
      },
    ];
  }

  /** Says so when the only passes on the tip have no fingerprint. */
  private unproven(): Finding[] {
    const current = this.passes.filter(({ onTip }) => onTip);
    const last = current.at(-1);
    if (!last || current.some(({ hasFingerprint }) => hasFingerprint)) return [];
    const message = `${nameOf(last)} passed after the last agent edit, but has no fingerprint, so a later change by someone else may be missed.`;
    return [{ kind: 'check-stale', subject: 'unproven', message, isWarning: true }];
  }
}

export function judgeChecks(work: Work, runs: readonly Run[], contents: Contents): Finding[] {
  return new CheckJudge(work, runs, contents).findings();
}
