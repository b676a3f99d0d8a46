import { closeSync, constants, fstatSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { LedgerEvent } from '../../events/types.js';
import { statOf, unlessMissing, withFile } from '../../platform/files.js';
import { branchOf } from '../../platform/git-head.js';
import { indexStamp } from '../../platform/git-index.js';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';
import { encodeLines } from './line.js';
import { hasRoomFor, publishSegment } from './publish.js';
import { scanSegment } from './read.js';
import { DECISIONS, keptDir, newSegmentName } from './segments.js';
import { appendToView } from './view.js';
import { noteBranch, waitingFolder } from './waiting.js';

export const MAX_SEGMENT_BYTES = 4 * 1024 * 1024;

/** A work tree has one open segment in each place. */
export type Place = 'tree' | 'waiting';

const HEAD_FILES: Record<Place, string> = { tree: 'head', waiting: 'head-waiting' };

/** The segment that is being appended to. */
interface Head {
  name: string;
  /** Bytes that the caches account for. More in the file means that a writer died halfway. */
  size: number;
  hash?: string;
  inode?: number;
  /** Git's index when it was last known not to name the segment. Absent when the segment must not be added to. */
  index?: string;
  /** The kept file is a copy, not a link, and needs each append too. */
  copied?: boolean;
}

function readHead(project: Project, place: Place): Head | undefined {
  const hasShape = ({ name, size }: Partial<Head>): boolean => typeof name === 'string' && typeof size === 'number';
  return readState<Head>(join(project.local, HEAD_FILES[place]), hasShape);
}

/** The only segment of this work tree that may still grow. */
export function openSegment(project: Project): string | undefined {
  return readHead(project, 'tree')?.name;
}

/** Writes a segment that nothing will be added to. It needs no lock. */
export function writeClosedSegment(project: Project, events: readonly LedgerEvent[]): void {
  const { text } = encodeLines(events);
  const branch = branchOf(project.repository);
  const name = newSegmentName(Date.now());
  if (hasRoomFor(project, name)) {
    noteBranch(project, name, branch);
    publishSegment(project, name, text);
  } else publishSegment(project, newSegmentName(Date.now(), waitingFolder(branch)), text, { hidden: true });
  appendToView(project, text);
}

/** Needs no lock: each is a file of its own. One that the work tree has no room for is in force from its kept link. */
export function writeDecisionSegment(project: Project, decisions: readonly LedgerEvent[]): void {
  const { text } = encodeLines(decisions);
  const name = newSegmentName(Date.now(), DECISIONS);
  publishSegment(project, name, text, { durable: true, hidden: !hasRoomFor(project, name) });
  appendToView(project, text);
}

/**
 * Appends under the segment rule: never modify a file that git has seen. Use it only while holding the lock,
 * in the order `unaccounted`, `append`, update the caches, `commit`.
 */
export class SegmentWriter {
  private head: Head | undefined;
  private isSaved = true;
  /** A kept file that a killed writer never linked into the work tree. */
  private orphan: string | undefined;
  private readonly dir: string;
  private readonly headPath: string;

  constructor(
    private readonly project: Project,
    private readonly place: Place,
  ) {
    this.head = readHead(project, place);
    this.dir = place === 'tree' ? project.trace : keptDir(project);
    this.headPath = join(project.local, HEAD_FILES[place]);
  }

  get name(): string | undefined {
    return this.head?.name;
  }

  /** Events that a killed writer appended but did not get into the caches. Their segment is then closed. */
  unaccounted(): LedgerEvent[] {
    const { head } = this;
    if (!head) return [];
    const path = join(this.dir, head.name);
    const events: LedgerEvent[] = [];
    const source = [path, join(keptDir(this.project), head.name)].find((candidate) => statOf(candidate));
    if (!source || statOf(source)?.size === head.size) return events;
    head.size = scanSegment(source, head.size, (line) => line.kind === 'event' && events.push(line.event));
    head.index = undefined;
    this.isSaved = false;
    if (source !== path && head.inode === undefined) {
      // Under a new name, in case it did arrive and a stash holds it.
      if (events.length > 0) writeClosedSegment(this.project, events);
      this.orphan = source;
    }
    return events;
  }

  /** Says that git's index, as it was at `index`, does not name the segment, which may so go on growing. */
  vouch(index: string | undefined): void {
    if (this.head?.index === undefined) return;
    this.head.index = index;
    this.isSaved = false;
  }

  /** Takes events, or lines of other segments, and gives the text that it wrote. */
  append(entries: readonly (LedgerEvent | string)[], branch: string): string {
    this.isSaved = false;
    return this.extend(entries, branch) ?? this.begin(entries, branch);
  }

  /** Lets go of the segment for good, so that it can be moved or rewritten. */
  close(): void {
    if (this.head) rmSync(this.headPath, { force: true });
    this.head = undefined;
  }

  commit(): void {
    if (this.orphan) rmSync(this.orphan, { force: true });
    if (this.head && !this.isSaved) writeState(this.headPath, this.head);
  }

  /** Git cannot see what waits. */
  private indexNow(): string | undefined {
    return this.place === 'tree' ? indexStamp(this.project.repository) : 'unseen';
  }

  private extend(entries: readonly (LedgerEvent | string)[], branch: string): string | undefined {
    const { head, project } = this;
    if (head?.index === undefined || head.size > MAX_SEGMENT_BYTES) return undefined;
    if (this.place === 'waiting' && !head.name.startsWith(`${waitingFolder(branch)}/`)) return undefined;
    const { text, hash } = encodeLines(entries, head.hash);
    const bytes = Buffer.from(text);
    const fd = unlessMissing(() => openSync(join(this.dir, head.name), constants.O_WRONLY | constants.O_APPEND));
    if (fd === undefined) return undefined;
    try {
      // Another size means that this writer was stopped for so long that it lost the lock.
      const { ino, size } = fstatSync(fd);
      // The index is looked at last, so that git has the least time to get between the look and the write.
      if (ino !== head.inode || size !== head.size || this.indexNow() !== head.index) return undefined;
      if (writeSync(fd, bytes) < bytes.length) throw new Error('ENOSPC: the disk took only part of an event');
    } finally {
      closeSync(fd);
    }
    if (head.copied) withFile(join(keptDir(project), head.name), 'a', (copy) => writeFileSync(copy, bytes));
    head.size += bytes.length;
    head.hash = hash;
    return text;
  }

  private begin(entries: readonly (LedgerEvent | string)[], branch: string): string {
    const { project } = this;
    const { text, hash } = encodeLines(entries);
    const hidden = this.place === 'waiting';
    const name = newSegmentName(Date.now(), hidden ? waitingFolder(branch) : undefined);
    const index = this.indexNow();
    // Named before it exists, so that the next writer finds it if this one dies.
    writeState(this.headPath, { name, size: 0 } satisfies Head);
    if (!hidden) noteBranch(project, name, branch);
    publishSegment(project, name, text, { hidden });
    const stats = statOf(join(this.dir, name));
    const copied = !hidden && stats?.nlink === 1;
    this.head = { name, size: Buffer.byteLength(text), hash, inode: stats?.ino, index, copied };
    return text;
  }
}
