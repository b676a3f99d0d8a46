import { isDecision, type LedgerEvent } from '../events/types.js';
import { InputError } from '../platform/errors.js';
import { git } from '../platform/git.js';
import { requireGit } from '../platform/git-obstacle.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { counts, readDecisions } from './decisions.js';
import { applyPurges } from './purges.js';
import { type Blob, readBlobs, segmentsAt } from './segments/in-git.js';
import { isPack, monthOf } from './segments/pack-file.js';
import { eventLinesIn } from './segments/read.js';
import { holdsDecisions, listSegments, pathOf } from './segments/segments.js';
import { waitingFor } from './segments/waiting.js';

/** Commit ids. `base` is where `head` left the other side, as in a pull request. */
export interface GitRange {
  base: string;
  head: string;
}

/** `A..B`, `A...B`, or `A` for `A..HEAD`. */
export function resolveRange({ root, repository }: Project, typed: string): GitRange {
  const [from, to] = typed.split(/\.{2,3}/);
  const commit = (name: string): string => {
    const id = git(root, ['rev-parse', '--verify', '-q', '--end-of-options', `${name}^{commit}`])?.trim();
    if (id) return id;
    requireGit(repository);
    throw new InputError(`git knows no commit "${name}"; give a range like main..HEAD`);
  };
  const [start, head] = [commit(from || 'HEAD'), commit(to || 'HEAD')];
  return { base: git(root, ['merge-base', start, head])?.trim() ?? start, head };
}

const fileOf = ({ name }: Blob): string => name.slice(name.lastIndexOf('/') + 1);
/** The first ten characters of a ULID, which a rescued copy of a segment keeps. */
const timeOf = (blob: Blob): string => fileOf(blob).slice(0, 10);
const oldestFirst = (a: Blob, b: Blob): number =>
  Number(isPack(b.name)) - Number(isPack(a.name)) || compareText(fileOf(a), fileOf(b));

/** Those of `before` that may share events with `added`: a packed or moved original, or a rescued copy's. */
function overlapping(before: readonly Blob[], after: readonly Blob[], added: readonly Blob[]): Blob[] {
  const staying = new Set(after.map(({ name }) => name));
  const times = new Set(added.map(timeOf));
  const months = new Set(added.map(({ name }) => monthOf(name)));
  const packed = new Set(added.filter(({ name }) => isPack(name)).map(({ name }) => monthOf(name)));
  return before.filter((blob) => {
    const sameMonth = (isPack(blob.name) ? months : packed).has(monthOf(blob.name));
    return sameMonth || !staying.has(blob.name) || times.has(timeOf(blob));
  });
}

/** The events that a range's commits add, read from git, so the branch need not be checked out. */
export function* eventsOfRange(project: Project, { base, head }: GitRange): Generator<LedgerEvent> {
  const [before, after] = [segmentsAt(project, base), segmentsAt(project, head)];
  const known = new Map(before.map(({ name, id }) => [name, id]));
  const added = after.filter(({ name }) => !known.has(name));
  // A decision that was rewritten in place would otherwise pass a review unseen.
  const rewritten = after.filter(({ name, id }) => holdsDecisions(name) && known.has(name) && known.get(name) !== id);
  const old = [
    ...overlapping(before, after, added),
    ...before.filter(({ name }) => rewritten.some((one) => one.name === name)),
  ];
  const { purges } = readDecisions(project);
  const seen = new IdSet();
  const eventsOf = ({ name, bytes }: Blob & { bytes: Buffer }): LedgerEvent[] =>
    eventLinesIn(name, bytes).flatMap((line) => (counts(line, name) && applyPurges(purges, line.event)) || []);
  const isNew = (event: LedgerEvent): boolean => seen.add(isDecision(event) ? JSON.stringify(event) : event.id);
  for (const blob of readBlobs(project, old)) eventsOf(blob).forEach(isNew);
  for (const blob of readBlobs(project, [...added, ...rewritten].sort(oldestFirst)))
    yield* eventsOf(blob).filter(isNew);
}

/**
 * The events that this clone holds and the `commits` lack: those that wait for `branches`, and with `inWorkTree`
 * those of its new segments. A new pack holds only committed events. An event may come more than once.
 */
export function uncommittedEvents(
  project: Project,
  { commits, branches, inWorkTree }: { commits: readonly string[]; branches: readonly string[]; inWorkTree: boolean },
): LedgerEvent[] {
  const committed = new Set(commits.flatMap((commit) => segmentsAt(project, commit).map(({ name }) => name)));
  const present = inWorkTree ? listSegments(project).segments : [];
  const loose = present.filter((name) => !committed.has(name) && !isPack(name));
  const { purges } = readDecisions(project);
  return [...loose, ...branches.flatMap((branch) => waitingFor(project, branch))].flatMap((name) =>
    eventLinesIn(pathOf(project, name)).flatMap(
      (line) => (counts(line, name) && applyPurges(purges, line.event)) || [],
    ),
  );
}
