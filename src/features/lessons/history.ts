/** The latest sessions' runs of checks, edits and runs of formatters, in order of time. */

import { type Form, formOf, workOf } from '../../analysis/checks/form.js';
import { byTime } from '../../events/order.js';
import type { Edit, Rewrite, Run, Trail } from '../recording/trail.js';

export interface PastRun extends Run {
  /** Tells one session from another. */
  session: number;
  form: Form;
  /** See `workOf`. */
  work: string;
}

export interface History {
  runs: PastRun[];
  edits: (Edit & { session: number })[];
  rewrites: Rewrite[];
  /** The time of the latest event. */
  latest: string;
}

export function historyOf(trails: readonly Trail[]): History {
  const read = new Map<string, Pick<PastRun, 'form' | 'work'>>();
  const past = (run: Run, session: number): PastRun => {
    const key = `${run.dir} ${run.command}`;
    const form = read.get(key)?.form ?? formOf(run.command);
    const work = read.get(key)?.work ?? workOf(form, run.dir);
    read.set(key, { form, work });
    return { session, form, work, ...run };
  };
  return {
    runs: trails.flatMap(({ runs }, session) => runs.map((run) => past(run, session))).sort(byTime),
    edits: trails.flatMap(({ edits }, session) => edits.map((edit) => ({ session, ...edit }))).sort(byTime),
    rewrites: trails.flatMap(({ rewrites }) => rewrites).sort(byTime),
    latest: trails[0]?.at ?? '',
  };
}

export function countSessions(moments: readonly { session: number }[]): number {
  return new Set(moments.map(({ session }) => session)).size;
}

/** What has no branch, as in the events of an older release, may have been on any. */
export function mayShareBranch(a: { branch?: string }, b: { branch?: string }): boolean {
  return a.branch === b.branch || a.branch === undefined || b.branch === undefined;
}

/** Other branches are cut from these, and merged into them. */
export const isTrunk = (branch: string = ''): boolean => /^(main|master|trunk|develop)$/.test(branch);
