import type { CheckKind, Tool } from '../types.js';

/** What one line of output says. */
export interface Reading {
  verdict: 'passed' | 'failed';
  /**
   * - `run`: the summary of a whole run.
   * - `part`: the summary of one package or binary, of which more may follow.
   * - `tally`: counts that omit some failures, which the line above reports.
   * - `detail`: one test or one diagnostic.
   * - `status`: a runner's report of a non-zero exit, which it also gives when the tool never started.
   */
  scope: 'run' | 'part' | 'tally' | 'detail' | 'status';
  passed?: number;
  failed?: number;
  name?: string;
}

/** The pattern is anchored and is tried on a trimmed line. */
export type Rule = readonly [pattern: RegExp, read: (match: RegExpExecArray) => Reading | undefined];

export interface Format {
  /** The tools that print these lines. Empty if only scripts and tasks do. */
  tools: readonly Tool[];
  /** The kinds of check that print them, the likeliest first. */
  kinds: readonly CheckKind[];
  rules: readonly Rule[];
}

export const ANY_KIND: readonly CheckKind[] = ['test', 'build', 'lint', 'typecheck'];

/** A failing test or a diagnostic, named by the first group if there is one. */
export function detail([, name]: RegExpExecArray): Reading {
  return name ? { verdict: 'failed', scope: 'detail', name } : { verdict: 'failed', scope: 'detail' };
}

export function passes(): Reading {
  return { verdict: 'passed', scope: 'run' };
}

export function fails(): Reading {
  return { verdict: 'failed', scope: 'run' };
}

/** A summary whose first group is the number of errors. */
export function errors([, count]: RegExpExecArray): Reading {
  const failed = Number(count);
  return failed > 0 ? { verdict: 'failed', scope: 'run', failed } : passes();
}

/** A summary of tests. One in which nothing passed or failed is no verdict. */
export function counted(scope: Reading['scope'], passed: number, failed: number): Reading | undefined {
  return passed + failed > 0 ? { verdict: failed > 0 ? 'failed' : 'passed', scope, passed, failed } : undefined;
}

/** Reads a summary such as `2 failed | 5 passed` or `5 passed, 1 error`. */
export function tallied(scope: Reading['scope']): Rule[1] {
  return ({ input }) => {
    let passed = 0;
    let failed = 0;
    for (const [, count, word] of input.matchAll(/\b(\d{1,9}) (passed|failed|error)/g)) {
      if (word === 'passed') passed += Number(count);
      else failed += Number(count);
    }
    return counted(scope, passed, failed);
  };
}

/** Keeps a summary's verdict but not its numbers, which count files rather than tests. */
export function uncounted(read: Rule[1]): Rule[1] {
  return (match) => {
    const reading = read(match);
    return reading && { verdict: reading.verdict, scope: reading.scope };
  };
}
