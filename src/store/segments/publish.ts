import { copyFileSync, fsyncSync, linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder, replaceFile, withFile } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { keptDir } from './segments.js';

/** Gives a kept segment its name in the work tree, whole at once. Copies where hard links fail. */
export function linkIntoWorkTree(project: Project, name: string): void {
  const kept = join(keptDir(project), name);
  const path = join(project.trace, name);
  try {
    inFolder(path, () => linkSync(kept, path));
  } catch {
    replaceFile(path, (temporary) => copyFileSync(kept, temporary));
  }
}

/**
 * Starts a segment. It is written out of git's sight first, since a running `git add` could otherwise take it
 * half-written and then find it modified.
 */
export function publishSegment(project: Project, name: string, text: string, durable: boolean = false): void {
  const kept = join(keptDir(project), name);
  try {
    inFolder(kept, () =>
      withFile(kept, 'wx', (fd) => {
        writeFileSync(fd, text);
        if (durable) fsyncSync(fd);
      }),
    );
    linkIntoWorkTree(project, name);
  } catch (error) {
    rmSync(kept, { force: true });
    throw error;
  }
}
