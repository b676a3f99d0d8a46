import type { CheckKind, Tool } from '../types.js';

/** What one line of output says. */
export interface Reading {
  /** `none`: no test ran in this run or part. `stopped`: the run was cut short. */
  verdict: 'passed' | 'failed' | 'none' | 'stopped';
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
  /** A runner's verdict on all of its packages or environments, which does not say whether any test ran. */
  closing?: boolean;
}

/** Where a line stands among the trimmed lines, for a reading that takes several. */
export interface Place {
  lines: readonly string[];
  at: number;
}

/** The pattern is anchored and is tried on a trimmed line. */
export type Rule = readonly [pattern: RegExp, read: (match: RegExpExecArray, place: Place) => Reading | undefined];

export interface Format {
  /** The tools that print these lines. Empty if only scripts and tasks do. */
  tools: readonly Tool[];
  /** Printed around a tool by the shell or the system, so any check may show it. */
  anyTool?: boolean;
  /** The kinds of check that print them, the likeliest first. */
  kinds: readonly CheckKind[];
  rules: readonly Rule[];
}

/** How far above a line its list's heading is looked for. */
const MAX_LISTED = 50;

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

export function noTests(): Reading {
  return { verdict: 'none', scope: 'part' };
}

export function stopped(): Reading {
  return { verdict: 'stopped', scope: 'status' };
}

/** A failure beside the tests' own summary, such as a missed coverage threshold. */
export function alsoFails(): Reading {
  return { verdict: 'failed', scope: 'part' };
}

/** A summary whose first group is the number of errors. */
export function errors([, count]: RegExpExecArray): Reading {
  const failed = Number(count);
  return failed > 0 ? { verdict: 'failed', scope: 'run', failed } : passes();
}

/** A summary of tests. One in which nothing passed or failed shows that none ran. */
export function counted(scope: Reading['scope'], passed: number, failed: number): Reading {
  return passed + failed > 0
    ? { verdict: failed > 0 ? 'failed' : 'passed', scope, passed, failed }
    : { verdict: 'none', scope };
}

/** Reads a summary such as `2 failed | 5 passed` or `5 passed, 1 error`. */
export function tallied(scope: Reading['scope']): (match: RegExpExecArray) => Reading {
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

/** The nearest line above that is not one of a list's `items`: the list's heading. */
export function headingOf({ lines, at }: Place, item: RegExp): string {
  let above = at - 1;
  while (above >= Math.max(0, at - MAX_LISTED) && item.test(lines[above] ?? '')) above--;
  return lines[above] ?? '';
}
