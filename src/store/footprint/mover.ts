/** Moves events between the work tree and the waiting folders. Each move writes before it deletes, so a kill loses none. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../platform/files.js';
import { indexStamp } from '../../platform/git-index.js';
import type { Project } from '../../platform/project.js';
import { type Tracking, trackingOf } from '../segments/in-git.js';
import { encodeLines } from '../segments/line.js';
import { linkIntoWorkTree, publishSegment } from '../segments/publish.js';
import { keptDir, newSegmentName, pathOf } from '../segments/segments.js';
import { dropKept, notedBranch, waitingFolder } from '../segments/waiting.js';
import { MAX_SEGMENT_BYTES, SegmentWriter } from '../segments/writer.js';
import { linesOf, type MovedLine } from './moved-lines.js';

/** Lines written at once, so that a segment can end at about its size. */
const BATCH_LINES = 1000;

/** Use it only while holding the lock. */
export class Mover {
  readonly tree: SegmentWriter;
  readonly waiting: SegmentWriter;
  private asked: Tracking | undefined;

  constructor(private readonly project: Project) {
    this.tree = new SegmentWriter(project, 'tree');
    this.waiting = new SegmentWriter(project, 'waiting');
  }

  /** Git is asked once for each move. */
  tracking(): Tracking {
    this.asked ??= trackingOf(this.project);
    return this.asked;
  }

  /** The segments that `git add` would take and that hooks of this clone wrote. A full one is left where it is. */
  loose(): string[] {
    const isSmall = (name: string): boolean => (statOf(pathOf(this.project, name))?.size ?? 0) <= MAX_SEGMENT_BYTES;
    return this.tracking().untracked.filter((name) => notedBranch(this.project, name) !== undefined && isSmall(name));
  }

  /** `names` are segments of the work tree, or paths of waiting ones. */
  read(names: readonly string[]): MovedLine[] {
    return linesOf(names.map((name) => pathOf(this.project, name)));
  }

  /** Adds to the open segment of the work tree. */
  show(lines: readonly MovedLine[], branch: string): void {
    const texts = lines.map(({ text }) => text);
    while (texts.length > 0) this.tree.append(texts.splice(0, BATCH_LINES), branch);
  }

  /** Has the lines wait for `branch`. */
  hide(lines: readonly MovedLine[], branch: string): void {
    if (lines.length === 0) return;
    const { text } = encodeLines(lines.map((line) => line.text));
    publishSegment(this.project, newSegmentName(Date.now(), waitingFolder(branch)), text, { hidden: true });
  }

  /**
   * Deletes segments whose lines `write` puts elsewhere. One that git may have taken meanwhile stays, at the cost of
   * repeated events. Those that are `staged` keep their kept link, for `restore`.
   */
  replace(names: readonly string[], write: () => void, staged: readonly string[] = []): void {
    if (names.length + staged.length === 0) return;
    const { project } = this;
    const { index } = this.tracking();
    this.tree.close();
    write();
    this.asked = undefined;
    for (const name of [...names, ...staged]) {
      if (index === undefined || indexStamp(project.repository) !== index) return;
      rmSync(pathOf(project, name), { force: true });
      if (!staged.includes(name)) dropKept(project, name);
    }
  }

  /** Deletes waiting segments whose lines are now in the work tree. */
  release(paths: readonly string[]): void {
    if (paths.length > 0) this.waiting.close();
    for (const path of paths) rmSync(path, { force: true });
  }

  /** Puts a replaced segment back if the index still names it, as when the command failed before its `git add`. */
  restore(name: string): void {
    const { project } = this;
    if (existsSync(pathOf(project, name)) || !existsSync(join(keptDir(project), name))) return;
    if (this.tracking().isTracked(name)) linkIntoWorkTree(project, name);
    else dropKept(project, name);
  }
}
