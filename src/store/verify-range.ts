/** The ledger as a range leaves it: damage at its tip, and the events that it altered or removed. */
import { isDecision } from '../events/types.js';
import { gitLines } from '../platform/git.js';
import { linksIn } from '../platform/links.js';
import { groupBy } from '../platform/lists.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { counts, readDecisions } from './decisions.js';
import { Problems, segmentFile } from './problems.js';
import { type Purges, purgesIn } from './purges.js';
import type { GitRange } from './range.js';
import { type Rewrite, readBlobs, rewrites, segmentsAt, shortId } from './segments/in-git.js';
import { isIntact } from './segments/line.js';
import { eventLinesIn, scanBytes, scanSegment, type Visit } from './segments/read.js';
import { holdsDecisions, isOurs, listSegments, pathOf } from './segments/segments.js';
import { waitingFor } from './segments/waiting.js';
import { fingerprint } from './verify.js';

/** A ledger, in a commit or on disk. */
interface Tip {
  names: string[];
  purges: Purges;
  links: string[];
  scan(visitorOf: (name: string) => Visit): void;
}

function onDisk(project: Project): Tip {
  const names = [...listSegments(project).segments, ...waitingFor(project)];
  return {
    names,
    purges: readDecisions(project).purges,
    links: linksIn(project),
    scan(visitorOf): void {
      for (const name of names) scanSegment(pathOf(project, name), 0, visitorOf(name));
    },
  };
}

function inCommit(project: Project, commit: string): Tip {
  const blobs = segmentsAt(project, commit);
  const decided = blobs.filter(({ name }) => holdsDecisions(name));
  const decisions = [...readBlobs(project, decided)].flatMap(({ name, bytes }) =>
    eventLinesIn(name, bytes).flatMap((line) => (isDecision(line.event) && counts(line, name) ? line.event : [])),
  );
  const entries = gitLines(project.root, ['ls-tree', '-r', '-z', commit, '--', ORCHESTRATION]);
  return {
    names: blobs.map(({ name }) => name),
    purges: purgesIn(decisions),
    links: entries.flatMap((entry) => /^120000 [^\t]+\t(.+)$/s.exec(entry)?.[1] ?? []),
    scan(visitorOf): void {
      for (const { name, bytes } of readBlobs(project, blobs))
        if (isOurs(name, bytes)) scanBytes(name, bytes, visitorOf(name));
    },
  };
}

/** The first version of a segment, the change that the range made to it, and a commit that still has it. */
type Original = Rewrite & { heldBy: string };

/** What a merge brings in is the other side's doing, unless the base's segment ends up changed. */
function originals(project: Project, { base, head }: GitRange, inWorkTree: boolean): Original[] {
  const idsAt = (commit: string): Map<string, string> =>
    new Map(segmentsAt(project, commit).map(({ name, id }) => [name, id]));
  const [before, after] = [idsAt(base), idsAt(head)];
  const own = new Set(gitLines(project.root, ['rev-list', '--no-merges', head, `^${base}`, '--']));
  const histories = groupBy(rewrites(project, inWorkTree ? undefined : head), ({ name }) => name);
  return [...histories].flatMap(([name, changes]) => {
    const hasChanged = before.has(name) && before.get(name) !== after.get(name);
    const change = changes.find(({ commit }) => !commit || own.has(commit)) ?? (hasChanged && changes.at(-1));
    if (!change) return [];
    const parent = change.commit ? `${change.commit}^` : head;
    return { ...change, id: (changes[0] ?? change).id, heldBy: before.has(name) ? base : parent };
  });
}

export interface RangeVerified {
  problems: Problems;
  /** For each `deleted` file, a commit that has it. */
  heldBy: Map<string, string>;
}

/**
 * Checks every line at the range's head, or with `inWorkTree` on disk. An event that a pack or another segment now
 * holds, or that was purged, is not lost. Writes nothing.
 */
export function verifyRange(project: Project, range: GitRange | undefined, inWorkTree: boolean): RangeVerified {
  const tip = range && !inWorkTree ? inCommit(project, range.head) : onDisk(project);
  const problems = new Problems();
  /** By event id. */
  const lost = new Map<string, { said: string; number: number; from: Original }>();
  for (const { bytes, ...from } of readBlobs(project, range ? originals(project, range, inWorkTree) : [])) {
    scanBytes(from.name, bytes, (line, number) => {
      if (line.kind !== 'event' || !isIntact(line) || !counts(line, from.name)) return;
      const said = fingerprint(line.event, tip.purges);
      if (said) lost.set(line.event.id, { said, number, from });
    });
  }
  tip.scan((name) => (line, number) => {
    problems.inspect(line, name, number);
    if (line.kind !== 'event' || !lost.has(line.event.id) || !counts(line, name)) return;
    if (lost.get(line.event.id)?.said === fingerprint(line.event, tip.purges)) lost.delete(line.event.id);
  });
  const heldBy = new Map<string, string>();
  for (const [from, [first]] of groupBy(lost.values(), ({ from }) => from)) {
    const file = segmentFile(from.name);
    const by = from.commit ? `commit ${shortId(project, from.commit)}` : 'a change that is not committed';
    if (!tip.names.includes(from.name)) {
      problems.add('deleted', file, undefined, `removed by ${by}, and no pack holds its events as they were`);
      heldBy.set(file, shortId(project, from.heldBy));
    } else if (!problems.faulty.has(file))
      problems.add('rewritten', file, first?.number, `${by} altered or removed the event here`);
  }
  problems.addStrangers([], tip.links);
  return { problems, heldBy };
}
