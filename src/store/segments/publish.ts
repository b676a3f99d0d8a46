import { copyFileSync, fsyncSync, linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder, replaceFile, withFile } from '../../platform/files.js';
import { linkOnWayTo, unlinked } from '../../platform/links.js';
import { isCheckedOut, type Project } from '../../platform/project.js';
import { keptDir } from './segments.js';

/** Whether a segment of that name may go into the work tree: the checkout has the folder, and no link is in the way. */
export function hasRoomFor(project: Project, name: string): boolean {
  return isCheckedOut(project) && !linkOnWayTo(project, join(project.trace, name));
}

/** Gives a kept segment its name in the work tree, whole at once. Copies where hard links fail. */
export function linkIntoWorkTree(project: Project, name: string): void {
  const kept = join(keptDir(project), name);
  const path = unlinked(project, join(project.trace, name));
  try {
    inFolder(path, () => linkSync(kept, path));
  } catch {
    replaceFile(path, (temporary) => copyFileSync(kept, temporary));
  }
}

/**
 * Starts a segment. It is written out of git's sight first, since a running `git add` could otherwise take it
 * half-written and then find it modified. One that is `hidden` stays there.
 */
export function publishSegment(
  project: Project,
  name: string,
  text: string,
  { durable, hidden }: { durable?: boolean; hidden?: boolean } = {},
): void {
  const kept = unlinked(project, join(keptDir(project), name));
  try {
    inFolder(kept, () =>
      withFile(kept, 'wx', (fd) => {
        writeFileSync(fd, text);
        if (durable) fsyncSync(fd);
      }),
    );
    if (!hidden) linkIntoWorkTree(project, name);
  } catch (error) {
    rmSync(kept, { force: true });
    throw error;
  }
}
