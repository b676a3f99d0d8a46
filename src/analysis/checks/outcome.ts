import { attribute, type Evidence } from './attribute.js';
import { plainLines } from './lines.js';
import { testsWithoutEquipment, troubleLines } from './machine.js';
import { findObstacle, type Obstacle } from './obstacles.js';
import { endsInDocTests, type Shown, showsPass, spansSeveral, stumbledLater } from './shown-pass.js';
import { readSigns, type Sign, showsWork } from './signs.js';
import type { Check, CheckResult, ShellResult } from './types.js';
import { layersOf, viewOf } from './view.js';

export type { CheckResult, ShellResult } from './types.js';

const MAX_FAILING = 50;

interface Case extends Evidence, Shown {
  /** The exit status, or a later check in an `&&` chain having run, shows that it exited 0. */
  exitedZero: boolean;
  /** What kept some command of the line from starting. */
  obstacle: Obstacle | undefined;
  /** The lines that report trouble of this machine. */
  trouble: number[];
}

function lastPassingRun(signs: readonly Sign[], several: boolean): Sign | undefined {
  return signs.findLast(
    ({ verdict, scope, closing }) => verdict === 'passed' && scope === 'run' && (closing || !several),
  );
}

/** The failures that count. One before its run's passing summary was retried, or printed by a passing test. */
function standingFailures(subject: Shown): Sign[] {
  const passedAt = lastPassingRun(subject.own, spansSeveral(subject))?.line ?? -1;
  return subject.own.filter(
    ({ verdict, scope, line }) => verdict === 'failed' && (scope !== 'detail' || line > passedAt),
  );
}

function ranNothing(subject: Case): boolean {
  const { own, mayBeEmpty } = subject;
  const saysNone = mayBeEmpty || own.some(({ verdict }) => verdict === 'none');
  return saysNone && !own.some(showsWork) && !endsInDocTests(subject);
}

/** A script can swallow its tool's status, so a closing summary of failures outranks exit 0. */
function swallowedFailure({ check, own }: Case): boolean {
  const isSummary = ({ scope, verdict }: Sign): boolean =>
    verdict !== 'none' && (scope === 'run' || (scope === 'part' && check.tool === undefined));
  return own.findLast(isSummary)?.verdict === 'failed';
}

/** Trouble that passing tests printed is none. */
function isTroubled(subject: Case): boolean {
  const passed = subject.own.findLast(
    (sign) => showsWork(sign) && sign.scope !== 'detail' && sign.passed !== undefined,
  );
  const last = subject.trouble.at(-1);
  if (last === undefined || subject.own.some(({ closing, verdict }) => closing && verdict === 'passed')) return false;
  return last > (passed?.line ?? -1) || spansSeveral(subject);
}

/** Whether the output shows a fault of the code, rather than a run that failed for want of something. */
function provesFailure(subject: Case, failures: readonly Sign[]): boolean {
  const { obstacle, trouble, lines } = subject;
  const troubled = isTroubled(subject);
  const proofs = failures.filter(({ scope, line, failed = 0 }) => {
    if (trouble.includes(line)) return false;
    if (obstacle?.posesAsFailure) return scope === 'detail';
    return troubled ? scope === 'detail' || failed > 0 : scope !== 'status';
  });
  if (proofs.length === 0) return false;
  const failedTests = Math.max(1, failingNames(proofs).length, ...proofs.map(({ failed = 0 }) => failed));
  return testsWithoutEquipment(lines) < failedTests;
}

function decide(subject: Case, result: ShellResult): CheckResult['outcome'] {
  const { check, own, obstacle } = subject;
  const layers = layersOf(check);
  const stopped = own.some(({ verdict }) => verdict === 'stopped');
  const finished = !result.unfinished && !layers.some(({ run }) => run.background);
  if (finished && subject.exitedZero) {
    if (swallowedFailure(subject)) return 'failed';
    // A test may well print `Killed`, but only the tool says that it left tests out.
    const leftOut = own.some(({ verdict, format }) => verdict === 'stopped' && !format.anyTool);
    return leftOut || ranNothing(subject) ? 'unknown' : 'passed';
  }
  const failures = standingFailures(subject);
  if (provesFailure(subject, failures)) return 'failed';
  if (!finished || stopped || isTroubled(subject) || testsWithoutEquipment(subject.lines) > 0) return 'unknown';
  if (ranNothing(subject) || stumbledLater(subject)) return 'unknown';
  if (obstacle && (failures.length > 0 || !showsPass(subject))) return 'unknown';
  if (failures.length > 0 || (result.exit === 'nonzero' && isToBlame(check))) return 'failed';
  return showsPass(subject) && !subject.suspected ? 'passed' : 'unknown';
}

/** Whether nothing but the check can have given the line a non-zero status. */
function isToBlame({ run, inner }: Check): boolean {
  return run.failureImplied && (inner?.every(isToBlame) ?? true);
}

/** Whether the line exits 0 only if the check did. */
function decidesStatus(check: Check): boolean {
  return layersOf(check).every(({ run }) => run.successImplied && run.pipedTo.length === 0);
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

/** Addresses are dropped, so that a name is the same from run to run. */
function failingNames(signs: readonly Sign[]): string[] {
  const names = signs.flatMap(({ name }) => name?.trim().replace(/\b0x[\da-f]{6,}/g, '0x') || []);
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
  const failing = failingNames(standingFailures(subject));
  return { ...result, ...numbers, ...(failing.length > 0 && { failing }) };
}

/** One result for each check of a command line, in order. What the line does not show is `unknown`. */
export function readOutcomes(checks: readonly Check[], result: ShellResult): CheckResult[] {
  if (checks.length === 0) return [];
  const lines = plainLines(result.output);
  const cleared = (check: Check): boolean => result.exit === 'zero' && decidesStatus(check);
  const evidence = attribute(checks, readSigns(lines), cleared);
  const lastHeard = evidence.findLastIndex(({ own }) => own.some(({ format }) => !format.anyTool));
  const obstacle = findObstacle(lines);
  // A line that plainly exited 0 is spared the search.
  const trouble = checks.every(cleared) ? [] : troubleLines(lines);
  return checks.map((check, at) => {
    const { own = [], suspected = false, mayBeEmpty = false } = evidence[at] ?? {};
    const shown: Shown = { check, own, lines, view: viewOf(check, result.output) };
    const outlived = at < lastHeard && decidesStatus(check) && standingFailures(shown).length === 0;
    const subject: Case = {
      ...shown,
      suspected,
      mayBeEmpty,
      obstacle,
      trouble,
      exitedZero: cleared(check) || outlived,
    };
    return report(subject, decide(subject, result));
  });
}
