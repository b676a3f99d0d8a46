/** `orch verify --fix`. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDecision } from '../events/types.js';
import { unlessMissing, writeAtomic } from '../platform/files.js';
import { unlinked } from '../platform/links.js';
import { groupBy } from '../platform/lists.js';
import type { Project } from '../platform/project.js';
import { closeOpenSegments } from './append.js';
import { dropCaches } from './cache/drop.js';
import { readDecisions } from './decisions.js';
import { isSound, segmentFile } from './problems.js';
import { type Blob, copiesInGit, readBlobs, rewrites } from './segments/in-git.js';
import { encodeLines, isIntact } from './segments/line.js';
import { isPack } from './segments/pack-file.js';
import { bytesIn, eventLinesIn, eventsIn, scanSegment } from './segments/read.js';
import { scrubSegment } from './segments/scrub.js';
import { holdsDecisions, keptDir, listSegments, pathOf } from './segments/segments.js';
import { isOurView, viewPath } from './segments/view.js';
import { allWaiting } from './segments/waiting.js';
import { writeClosedSegment, writeDecisionSegment } from './segments/writer.js';
import { verify } from './verify.js';

export interface Restored {
  /** From the project's root. */
  file: string;
  from: 'git' | 'kept' | 'view';
}

type Candidate = { from: Restored['from']; bytes: Buffer | undefined };

/** The segment's events as the view has them. A tool that rewrites a file in place has changed its kept link too. */
function fromView(project: Project, name: string): Buffer | undefined {
  if (isPack(name) || !isOurView(project)) return undefined;
  const texts = bytesIn(pathOf(project, name)).toString().split('\n');
  // A line's id may have been changed too, but hardly both its id and its hash.
  const keys = texts
    .filter((text) => text.trim())
    .map((text) => [...text.matchAll(/"(?:id|hash)":\s*"(\w+)"/g)].map(([, key]) => key));
  const found = new Map<string | undefined, string | undefined>(keys.flat().map((key) => [key, undefined]));
  scanSegment(viewPath(project), 0, (line) => {
    if (line.kind !== 'event') return;
    for (const key of [line.event.id, line.hash]) if (found.has(key) && isIntact(line)) found.set(key, line.text);
  });
  const lines = keys.map((ofLine) => ofLine.map((key) => found.get(key)).find(Boolean));
  if (!lines.every((line) => line !== undefined)) return undefined;
  // Chaining the lines anew would hide that one is missing.
  const { text } = encodeLines(lines);
  return text.trim().endsWith(`"${keys.at(-1)?.at(-1)}"}`) ? Buffer.from(text) : undefined;
}

/** The most trusted first: what the segment held before git saw it change. */
function* candidatesFor(project: Project, name: string, inGit: readonly Blob[]): Generator<Candidate> {
  for (const { bytes } of readBlobs(project, inGit)) yield { from: 'git', bytes };
  yield { from: 'kept', bytes: unlessMissing(() => readFileSync(join(keptDir(project), name))) };
  yield { from: 'view', bytes: fromView(project, name) };
}

function restoreOne(project: Project, name: string, inGit: readonly Blob[]): Restored['from'] | undefined {
  const path = unlinked(project, pathOf(project, name));
  for (const { from, bytes } of candidatesFor(project, name, inGit)) {
    if (!bytes?.length || !isSound(name, bytes)) continue;
    const ids = new Set(eventsIn(name, bytes).map(({ id }) => id));
    const sound = eventLinesIn(path).filter((line) => isIntact(line) && !ids.has(line.event.id));
    // Sound events that the copy lacks move to a segment of their own. A misplaced decision does not.
    const extra = sound.map(({ event }) => event).filter((event) => isDecision(event) === holdsDecisions(name));
    if (extra.length > 0) (holdsDecisions(name) ? writeDecisionSegment : writeClosedSegment)(project, extra);
    const kept = join(keptDir(project), name);
    for (const copy of existsSync(kept) ? [path, kept] : [path]) {
      writeAtomic(copy, bytes);
      scrubSegment(copy, readDecisions(project).purges);
    }
    return from;
  }
  return undefined;
}

/** Gives each segment with a finding the content of a sound copy, where there is one. What was purged stays purged. */
export function restoreDamaged(project: Project): Restored[] {
  const { faulty } = verify(project).problems;
  const names = [...listSegments(project).segments, ...allWaiting(project)].filter((name) =>
    faulty.has(segmentFile(name)),
  );
  if (names.length === 0) return [];
  closeOpenSegments(project);
  const earlier = groupBy(rewrites(project), ({ name }) => name);
  const copies = groupBy(copiesInGit(project), ({ name }) => name);
  const restored = names.flatMap((name) => {
    const file = segmentFile(name);
    const from = restoreOne(project, name, [...(earlier.get(name) ?? []), ...(copies.get(file) ?? [])]);
    return from ? [{ file, from }] : [];
  });
  dropCaches(project.local);
  return restored;
}
