import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { statOf } from './files.js';

/** A git work tree, found without starting git. */
export interface Repository {
  top: string;
  /** Holds this work tree's index. */
  gitDir: string;
  /** Shared by all work trees of the clone. */
  commonDir: string;
}

export function* ancestors(start: string): Generator<string> {
  for (let dir = start; ; dir = dirname(dir)) {
    yield dir;
    if (dirname(dir) === dir) return;
  }
}

/** `.git` is a folder in a clone, and a file that names one in worktrees and submodules. */
export function repositoryAt(top: string): Repository | undefined {
  const dotGit = join(top, '.git');
  const stats = statOf(dotGit);
  if (!stats) return undefined;
  const gitDir = stats.isFile() ? resolve(top, readFileSync(dotGit, 'utf8').slice('gitdir:'.length).trim()) : dotGit;
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  const pointer = join(gitDir, 'commondir');
  const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
  return { top, gitDir, commonDir };
}

export function findRepository(start: string): Repository | undefined {
  for (const dir of ancestors(start)) {
    const repository = repositoryAt(dir);
    if (repository) return repository;
  }
  return undefined;
}
