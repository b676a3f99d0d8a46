import { attribute, type Evidence } from './attribute.js';
import { plainLines } from './lines.js';
import { findObstacle, type Obstacle, ranNoTests } from './obstacles.js';
import { readSigns, type Sign } from './signs.js';
import type { Check, CheckResult, ShellResult } from './types.js';
import { type View, viewOf } from './view.js';

export type { CheckResult, ShellResult } from './types.js';

const MAX_FAILING = 50;

interface Case extends Evidence {
  check: Check;
  view: View;
  /** The exit status, or a later check in an `&&` chain having run, shows that it exited 0. */
  exitedZero: boolean;
  /** What kept some command of the line from starting. */
  obstacle: Obstacle | undefined;
  /** It is a test run that found no tests. */
  empty: boolean;
}

/** The failures that count. One before a passing summary was retried, or printed by a passing test. */
function standingFailures(signs: readonly Sign[]): Sign[] {
  const lastPass = signs.findLastIndex(({ verdict, scope }) => verdict === 'passed' && scope === 'run');
  return signs.filter(({ verdict, scope }, at) => verdict === 'failed' && (scope !== 'detail' || at > lastPass));
}

function showsPass({ check, own, view }: Case): boolean {
  return own.some(({ verdict, scope }) => {
    if (verdict !== 'passed' || scope === 'detail') return false;
    // A script may go on to other tools or packages after one summary.
    if (scope === 'run') return check.tool !== undefined || !view.endLost;
    // A tally at the very top of a cut output has lost the line that would report the other failures.
    return !view.endLost && !view.filtered && (scope === 'part' || !view.startLost || own[0]?.scope !== 'tally');
  });
}

function decide(subject: Case, result: ShellResult): CheckResult['outcome'] {
  const { check, own, obstacle } = subject;
  if (subject.empty) return 'unknown';
  const failures = standingFailures(own);
  const finished = !result.unfinished && !check.run.background;
  if (finished && subject.exitedZero) {
    // A script can swallow its tool's status, so a closing summary of failures outranks exit 0.
    const last = own.findLast(({ scope }) => scope === 'run');
    return last?.verdict === 'failed' ? 'failed' : 'passed';
  }
  const isProof = ({ scope }: Sign): boolean => (obstacle?.posesAsFailure ? scope === 'detail' : scope !== 'status');
  if (failures.some(isProof)) return 'failed';
  if (!finished || (obstacle && (failures.length > 0 || !showsPass(subject)))) return 'unknown';
  if (failures.length > 0 || (result.exit === 'nonzero' && check.run.failureImplied)) return 'failed';
  return showsPass(subject) && !subject.suspected ? 'passed' : 'unknown';
}

/** Passed and failed counts. Parts are added up only if no output was cut. */
function counts({ own, view }: Case): Pick<CheckResult, 'passed' | 'failed'> {
  const numbered = own.filter(({ passed, failed }) => passed !== undefined || failed !== undefined);
  const totals = numbered.filter(({ scope }) => scope !== 'part');
  const whole = !view.startLost && !view.endLost && !view.filtered;
  const used = whole || totals.length > 0 ? numbered : numbered.filter(({ verdict }) => verdict === 'failed');
  const sums: Pick<CheckResult, 'passed' | 'failed'> = {};
  for (const { passed, failed } of used) {
    if (passed !== undefined) sums.passed = (sums.passed ?? 0) + passed;
    if (failed !== undefined) sums.failed = (sums.failed ?? 0) + failed;
  }
  return sums;
}

function failingNames(signs: readonly Sign[]): string[] {
  const names = signs.flatMap(({ name }) => name?.trim() || []);
  return [...new Set(names)].slice(0, MAX_FAILING);
}

function report(subject: Case, outcome: CheckResult['outcome']): CheckResult {
  const { kind, command, dir } = subject.check;
  const result: CheckResult = dir === undefined ? { kind, command, outcome } : { kind, command, dir, outcome };
  if (outcome === 'unknown') return result;
  const numbers = counts(subject);
  if (outcome === 'passed') return numbers.failed ? result : { ...result, ...numbers };
  // A suite that fails to load fails the run with no failed test, and "failed: 0" would mislead.
  if (numbers.failed === 0) delete numbers.failed;
  const failing = failingNames(standingFailures(subject.own));
  return { ...result, ...numbers, ...(failing.length > 0 && { failing }) };
}

/** One result for each check of a command line, in order. What the line does not show is `unknown`. */
export function readOutcomes(checks: readonly Check[], result: ShellResult): CheckResult[] {
  if (checks.length === 0) return [];
  const lines = plainLines(result.output);
  const decidesStatus = ({ run }: Check): boolean => run.successImplied && run.pipedTo.length === 0;
  const cleared = (check: Check): boolean => result.exit === 'zero' && decidesStatus(check);
  const evidence = attribute(checks, readSigns(lines), cleared);
  const lastHeard = evidence.findLastIndex(({ own }) => own.length > 0);
  const obstacle = findObstacle(lines);
  const noTests = ranNoTests(lines);
  return checks.map((check, at) => {
    const { own = [], suspected = false } = evidence[at] ?? {};
    const outlived = at < lastHeard && decidesStatus(check) && standingFailures(own).length === 0;
    const subject: Case = {
      check,
      own,
      suspected,
      obstacle,
      empty: noTests && check.kind === 'test' && own.every(({ scope }) => scope === 'status'),
      view: viewOf(check, result.output),
      exitedZero: cleared(check) || outlived,
    };
    return report(subject, decide(subject, result));
  });
}
