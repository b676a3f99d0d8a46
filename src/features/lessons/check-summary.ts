import { byTime } from '../../events/order.js';
import type { CheckRun } from '../../events/values.js';
import { groupBy, unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import type { Run, Trail } from '../recording/trail.js';
import { isWithin, typedAtRoot } from './guardrail.js';

/** Days after its last run that a check still counts as current. */
const FRESH_DAYS = 30;
/** A flip is forgotten after this many runs without another. */
const FLIP_MEMORY_RUNS = 20;

export interface CheckSummary extends CheckRun {
  /** Of its latest run. */
  at: string;
  event: string;
  runs: number;
  /** Set while its last known outcome is a failure that no later run supersedes. */
  failingSince?: string;
  /** Changes of outcome with nothing edited or run in between. */
  flips: number;
  /** It names files or filters tests, so it covers only part of the suite. */
  narrow: boolean;
  fresh: boolean;
  editedSince: boolean;
}

const NAMES_A_PROJECT = /^(--filter|-F|-w|--workspace|-p|--project|--prefix|-C|--config|-f|--manifest-path|-o)$/;

export function isNarrow({ command }: CheckRun): boolean {
  const args = command.split(' ').slice(1);
  const picks =
    /^(-t|-k|-g|-run|--grep|--test\w+Pattern|-Dtest|--tests)(=|$)|::|\.(test|spec)\b|\.(py|[cm]?[jt]sx?|rb|go|rs|md)["']?$/;
  return args.some(
    (word, at) =>
      picks.test(word) ||
      (word.includes('/') && !/^(\.\/(\.\.\.)?|@.*|-.*)$/.test(word) && !NAMES_A_PROJECT.test(args[at - 1] ?? '')),
  );
}

export function runsByCheck(trails: readonly Trail[]): Run[][] {
  return [...groupBy(trails.flatMap(({ runs }) => runs).sort(byTime), typedAtRoot).values()];
}

/** `npm t`, `npm test` and `npm run test` are one script. */
const spelled = ({ command }: Run): string =>
  `${command} `.replace(/^(npm|pnpm|yarn) run /, '$1 ').replace(/^(p?npm) t /, '$1 test ');

/** Whether a later, full run that passed supersedes a failure: of a part of it, or of it with more flags. */
function supersedes(pass: Run, failure: Run): boolean {
  if (pass.kind !== failure.kind || byTime(pass, failure) <= 0 || isNarrow(pass)) return false;
  const covers = !pass.dir || pass.dir === failure.dir;
  return covers && (isNarrow(failure) || spelled(failure).startsWith(spelled(pass)));
}

/** Failing checks first, then by how much they are used. */
export function summariseChecks(trails: readonly Trail[], latest: string): CheckSummary[] {
  const groups = runsByCheck(trails);
  const passes = groups.flatMap((runs) => runs.findLast(({ outcome }) => outcome === 'passed') ?? []);
  const editedBetween = (from: string, to: string): boolean =>
    trails.some(({ edits }) => edits.some((edit) => edit.at > from && edit.at < to));
  const lastEdit =
    trails
      .map(({ edits }) => edits.at(-1)?.at ?? '')
      .sort()
      .at(-1) ?? '';
  const summaries = groups.flatMap((runs): CheckSummary[] => {
    const last = runs.at(-1);
    if (!last) return [];
    const known = runs.filter(({ outcome }) => outcome !== 'unknown');
    const streak = known.slice(known.findLastIndex(({ outcome }) => outcome === 'passed') + 1);
    const failure = streak.at(-1);
    // Once fixed, `tsc | head` prints nothing. That is no pass, but the failure is no longer known to stand.
    const standing =
      failure && !editedBetween(failure.at, last.at) && !passes.some((pass) => supersedes(pass, failure));
    const { kind, command, dir, outcome, at, id } = last;
    const { passed, failed, failing } = failure ?? last;
    const flips = known
      .slice(-FLIP_MEMORY_RUNS)
      .filter((run) => run.flippedSince && !editedBetween(run.flippedSince, run.at)).length;
    const state = {
      failingSince: standing ? streak[0]?.at : undefined,
      flips,
      editedSince: lastEdit > at,
      narrow: isNarrow(last),
      fresh: isWithin(FRESH_DAYS, at, latest),
    };
    return [{ kind, command, dir, outcome, passed, failed, failing, at, event: id, runs: runs.length, ...state }];
  });
  return summaries.sort(
    (a, b) =>
      Number(!a.failingSince) - Number(!b.failingSince) ||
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
