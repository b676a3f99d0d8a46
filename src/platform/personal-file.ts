/** A file of `.orchestration` that is one person's only as long as git does not track it. */
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { readCache, writeCache } from './cache-file.js';
import { statOf } from './files.js';
import { git } from './git.js';
import { ignoreInThisClone } from './git-exclude.js';
import { indexStamp, isInIndex } from './git-index.js';
import { ORCHESTRATION, type Project } from './project.js';
import { mainCheckout } from './work-trees.js';

/** By a work tree's git folder. A process that stays looks once. */
const mainCheckouts = new Map<string, Project | undefined>();

/** The work tree that has the file. Git brings no ignored file to a linked one, so the main checkout's stands in. */
export function holderOf(project: Project, name: string): Project | undefined {
  if (statOf(join(project.dir, name))) return project;
  if (!mainCheckouts.has(project.local)) mainCheckouts.set(project.local, mainCheckout(project));
  const main = mainCheckouts.get(project.local);
  return main && statOf(join(main.dir, name)) ? main : undefined;
}

/** In any letter case, since some file systems would open it under this name. Undefined when git fails. */
export function askIfTracked({ root, repository }: Project, name: string): boolean | undefined {
  if (!repository) return false;
  const listed = git(root, ['ls-files', '--', `:(icase)${ORCHESTRATION}/${name}`]);
  return listed === undefined ? undefined : listed !== '';
}

interface Known {
  /** Stands for the file, and for the ignore file beside it. */
  files: string;
  index: string | undefined;
  isTracked: boolean;
}

const stampOf = (stats: Stats | undefined): string => `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;

function keepFromGit(project: Project, name: string): void {
  try {
    ignoreInThisClone(project, `${ORCHESTRATION}/${name}`);
  } catch {
    // Git's folder is read-only, so nothing is committed from here either.
  }
}

/**
 * Whether the file is this person's, and if so has git ignore it. Git is asked when the file has changed: one that
 * comes by a checkout always has.
 */
export function claimAsPersonal(project: Project, name: string): boolean {
  const { repository, dir, prefix } = project;
  if (!repository) return true;
  const path = join(project.cache, `${name}.tracked`);
  const files = String([name, '.gitignore'].map((one) => stampOf(statOf(join(dir, one)))));
  const [known, index] = [readCache<Known>(path), indexStamp(repository)];
  const held = known?.files === files ? known : undefined;
  if (held && index !== undefined && held.index === index) return !held.isTracked;
  const isSeen = isInIndex(repository, `${prefix}${ORCHESTRATION}/${name}`);
  const wasPersonal = held?.isTracked === false;
  const isTracked = isSeen || (!wasPersonal && askIfTracked(project, name));
  if (isTracked === undefined) return true;
  if (!isTracked && !wasPersonal) keepFromGit(project, name);
  writeCache(path, { files, index, isTracked } satisfies Known);
  return !isTracked;
}
