import { reachOf } from '../../analysis/checks/form.js';
import { byTime } from '../../events/order.js';
import type { CheckRun } from '../../events/values.js';
import { groupBy, unique, unlessEmpty } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import type { Run, Trail } from '../recording/trail.js';
import { type Failure, standingFailures } from './failures.js';
import { isWithin, typedAtRoot } from './guardrail.js';
import type { History } from './history.js';
import type { Usual } from './usual.js';

/** Days after its last run that a check still counts as current. */
const FRESH_DAYS = 30;
/** A flip is forgotten after this many runs without another. */
const FLIP_MEMORY_RUNS = 20;

export interface CheckSummary extends CheckRun {
  /** Of its latest run. */
  at: string;
  event: string;
  runs: number;
  /** Set while a failure stands on any branch. */
  failingSince?: string;
  /** The failures that stand, one a branch. */
  failures?: Failure[];
  /** Set if this is how the project is checked: the command, with what it needs in front. */
  usual?: string;
  /** Changes of outcome with nothing edited or run in between. */
  flips: number;
  /** It names files or filters tests, so it covers only part of the suite. */
  narrow: boolean;
  fresh: boolean;
  editedSince: boolean;
}

export function runsByCheck(trails: readonly Trail[]): Run[][] {
  return [...groupBy(trails.flatMap(({ runs }) => runs).sort(byTime), typedAtRoot).values()];
}

/** Failing checks first, then by how much they are used. The failures of `explained` runs are not the code's. */
export function summariseChecks(
  history: History,
  usual: readonly Usual[],
  explained: ReadonlySet<Run>,
): CheckSummary[] {
  const { edits, latest } = history;
  const standing = standingFailures({ ...history, runs: history.runs.filter((run) => !explained.has(run)) });
  const editedBetween = (from: string, to: string): boolean => edits.some(({ at }) => at > from && at < to);
  const summaries = [...groupBy(history.runs, typedAtRoot).values()].flatMap((runs): CheckSummary[] => {
    const last = runs.at(-1);
    if (!last) return [];
    const known = runs.filter(({ outcome }) => outcome !== 'unknown');
    const failures = known.flatMap((run) => standing.get(run) ?? []);
    const verdict = known.at(-1);
    const { kind, command, dir, outcome, at, id } = last;
    const { passed, failed, failing } = verdict?.outcome === 'failed' ? verdict : last;
    const flips = known
      .slice(-FLIP_MEMORY_RUNS)
      .filter((run) => run.flippedSince && !editedBetween(run.flippedSince, run.at)).length;
    const state = {
      failingSince: failures.at(-1)?.since,
      failures: unlessEmpty(failures),
      usual: usual.find(({ run }) => run.command === command && run.dir === dir)?.typed,
      flips,
      editedSince: (edits.at(-1)?.at ?? '') > at,
      narrow: reachOf(last.form) !== 'whole',
      fresh: isWithin(FRESH_DAYS, at, latest),
    };
    return [{ kind, command, dir, outcome, passed, failed, failing, at, event: id, runs: runs.length, ...state }];
  });
  return summaries.sort(
    (a, b) =>
      Number(!a.failingSince) - Number(!b.failingSince) ||
      Number(b.outcome === 'failed') - Number(a.outcome === 'failed') ||
      b.runs - a.runs ||
      compareText(b.at, a.at) ||
      compareText(a.command, b.command),
  );
}

export interface Unverified {
  intent: string;
  /** Its latest change. */
  at: string;
  files: string[];
}

/** Intents with files that were changed after the last verdict of any check run in a folder that holds them. */
export function unverifiedIntents(trails: readonly Trail[], latest: string): Unverified[] {
  const runs = trails.flatMap((trail) => trail.runs.filter(({ outcome }) => outcome !== 'unknown'));
  const verdicts = [...new Map(runs.sort(byTime).map(({ dir, at }) => [dir, at]))];
  const isCovered = (file: string, since: string): boolean =>
    verdicts.some(([dir, at]) => at >= since && (!dir || !file || file.startsWith(`${dir}/`)));
  const pending = trails.flatMap(({ work, edits }) =>
    work.flatMap((one) => {
      if (!isWithin(FRESH_DAYS, one.at, latest)) return [];
      // An edit that is no longer remembered came before the oldest that is.
      const editedAt = (file: string): string => (edits.findLast((edit) => edit.file === file) ?? edits[0] ?? one).at;
      const files = one.files.filter((file) => !isCovered(file, editedAt(file)));
      return files.length > 0 || !isCovered('', one.at) ? [{ ...one, files }] : [];
    }),
  );
  return [...groupBy(pending.sort(byTime), ({ intent }) => intent)].map(([intent, work]) => ({
    intent,
    at: work.at(-1)?.at ?? '',
    files: unique(work.flatMap(({ files }) => files)),
  }));
}
