import { closeSync, constants, fstatSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { LedgerEvent } from '../../events/types.js';
import { statOf, unlessMissing, withFile } from '../../platform/files.js';
import { indexStamp } from '../../platform/git-index.js';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';
import { encodeLines } from './line.js';
import { publishSegment } from './publish.js';
import { scanSegment } from './read.js';
import { DECISIONS, keptDir, newSegmentName } from './segments.js';
import { appendToView, mayAppendToView } from './view.js';

export const MAX_SEGMENT_BYTES = 4 * 1024 * 1024;

/** The segment that this work tree is appending to. */
interface Head {
  name: string;
  /** Bytes that the caches account for. More in the file means that a writer died halfway. */
  size: number;
  hash?: string;
  inode?: number;
  /** Git's index when the segment began. Absent when the segment must not be added to. */
  index?: string;
  view: boolean;
  /** The kept file is a copy, not a link, and needs each append too. */
  copied?: boolean;
}

function headPath(project: Project): string {
  return join(project.local, 'head');
}

function readHead(project: Project): Head | undefined {
  return readState<Head>(headPath(project), ({ name, size }) => typeof name === 'string' && typeof size === 'number');
}

/** The only segment of this work tree that may still grow. */
export function openSegment(project: Project): string | undefined {
  return readHead(project)?.name;
}

/** Writes a segment that nothing will be added to. It needs no lock. */
export function writeClosedSegment(project: Project, events: readonly LedgerEvent[], folder?: string): void {
  const { text } = encodeLines(events);
  publishSegment(project, newSegmentName(Date.now(), folder), text, folder === DECISIONS);
  if (mayAppendToView(project)) appendToView(project, text);
}

/**
 * Appends under the segment rule: never modify a file that git has seen. Use it only while holding the lock,
 * in the order `unaccounted`, `append`, update the caches, `commit`.
 */
export class SegmentWriter {
  private head: Head | undefined;
  /** A kept file that a killed writer never linked into the work tree. */
  private orphan: string | undefined;

  constructor(private readonly project: Project) {
    this.head = readHead(project);
  }

  /** Events that a killed writer appended but did not get into the caches. Their segment is then closed. */
  unaccounted(): LedgerEvent[] {
    const { head } = this;
    if (!head) return [];
    const path = join(this.project.trace, head.name);
    const events: LedgerEvent[] = [];
    const source = [path, join(keptDir(this.project), head.name)].find((candidate) => statOf(candidate));
    if (!source || statOf(source)?.size === head.size) return events;
    head.size = scanSegment(source, head.size, (line) => line.kind === 'event' && events.push(line.event));
    head.index = undefined;
    if (source !== path && head.inode === undefined) {
      // Under a new name, in case it did arrive and a stash holds it.
      if (events.length > 0) writeClosedSegment(this.project, events);
      this.orphan = source;
    }
    return events;
  }

  append(events: readonly LedgerEvent[]): void {
    const text = this.extend(events) ?? this.begin(events);
    if (this.head?.view) appendToView(this.project, text);
  }

  /** Lets go of the segment for good, so that it can be rewritten. */
  close(): void {
    this.head = undefined;
    rmSync(headPath(this.project), { force: true });
  }

  commit(): void {
    if (this.orphan) rmSync(this.orphan, { force: true });
    if (this.head) writeState(headPath(this.project), this.head);
  }

  private extend(events: readonly LedgerEvent[]): string | undefined {
    const { head, project } = this;
    if (head?.index === undefined || head.size > MAX_SEGMENT_BYTES) return undefined;
    const { text, hash } = encodeLines(events, head.hash);
    const bytes = Buffer.from(text);
    const fd = unlessMissing(() => openSync(join(project.trace, head.name), constants.O_WRONLY | constants.O_APPEND));
    if (fd === undefined) return undefined;
    try {
      // Another size means that this writer was stopped for so long that it lost the lock.
      const { ino, size } = fstatSync(fd);
      // The index is looked at last, so that git has the least time to get between the look and the write.
      if (ino !== head.inode || size !== head.size || indexStamp(project.repository) !== head.index) return undefined;
      if (writeSync(fd, bytes) < bytes.length) throw new Error('ENOSPC: the disk took only part of an event');
    } finally {
      closeSync(fd);
    }
    if (head.copied) withFile(join(keptDir(project), head.name), 'a', (copy) => writeFileSync(copy, bytes));
    head.size += bytes.length;
    head.hash = hash;
    return text;
  }

  private begin(events: readonly LedgerEvent[]): string {
    const { project } = this;
    const { text, hash } = encodeLines(events);
    const name = newSegmentName(Date.now());
    const view = mayAppendToView(project);
    const index = indexStamp(project.repository);
    // Named before it exists, so that the next writer finds it if this one dies.
    writeState(headPath(project), { name, size: 0, view } satisfies Head);
    publishSegment(project, name, text);
    const stats = statOf(join(project.trace, name));
    this.head = {
      name,
      size: Buffer.byteLength(text),
      hash,
      inode: stats?.ino,
      index,
      view,
      copied: stats?.nlink === 1,
    };
    return text;
  }
}
