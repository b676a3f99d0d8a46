/** Events that belong to a branch and are not in the work tree. They lie among the kept links, a folder a branch. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder, namesIn, statOf, unlessMissing } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import { branchOf } from '../../platform/git-head.js';
import { createdMs } from '../../platform/git-refs.js';
import type { Project } from '../../platform/project.js';
import { keptDir, WAITING } from './segments.js';

/** From the kept links' folder. */
export const waitingFolder = (branch: string): string => `${WAITING}/${fileKey(branch)}`;

function segmentsIn(dir: string): string[] {
  // Most hooks find no folder, and an error would cost them more than this look.
  if (!existsSync(dir)) return [];
  const names = namesIn(dir).filter((name) => name.endsWith('.jsonl'));
  return names.sort().map((name) => join(dir, name));
}

/** The paths of what waits for a branch. Those of an earlier branch of the same name are not its own. */
export function waitingFor(project: Project, branch: string = branchOf(project.repository)): string[] {
  const paths = segmentsIn(join(keptDir(project), waitingFolder(branch)));
  const since = paths.length > 0 ? createdMs(project.repository, branch) : 0;
  return paths.filter((path) => (statOf(path)?.mtimeMs ?? -1) >= since);
}

/** The paths of what waits for any branch, deleted ones included. */
export function allWaiting(project: Project): string[] {
  const dir = join(keptDir(project), WAITING);
  return namesIn(dir).flatMap((folder) => segmentsIn(join(dir, folder)));
}

const notePath = (project: Project, name: string): string => join(keptDir(project), `${name}.branch`);

/** Remembers the branch on which a hook began a segment of the work tree. */
export function noteBranch(project: Project, name: string, branch: string): void {
  const path = notePath(project, name);
  inFolder(path, () => writeFileSync(path, branch));
}

/** Undefined for a segment that an import, another clone or release 1 wrote. Those are never moved. */
export function notedBranch(project: Project, name: string): string | undefined {
  return unlessMissing(() => readFileSync(notePath(project, name), 'utf8'));
}

export function dropKept(project: Project, name: string): void {
  for (const path of [join(keptDir(project), name), notePath(project, name)]) rmSync(path, { force: true });
}
