/**
 * Git tells its hooks, in variables, which repository and index it is working on. They suit only the top of that work
 * tree, and `orch` also runs git in subfolders, submodules and other work trees.
 */
import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { statOf } from './files.js';
import { realPath } from './real-path.js';
import { findRepository, type Repository } from './repository.js';

/** Without these, git finds the repository by the folder that it runs in, as `orch` does. */
const PLACES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_IMPLICIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];
/** These say where one repository's history is. */
const STORES = ['GIT_OBJECT_DIRECTORY', 'GIT_SHALLOW_FILE', 'GIT_GRAFT_FILE'];

/** A relative name is from the top of the work tree, wherever in it the process stands. */
function namedIndex({ GIT_INDEX_FILE, GIT_WORK_TREE }: NodeJS.ProcessEnv): string | undefined {
  if (!GIT_INDEX_FILE) return undefined;
  const cwd = process.cwd();
  const path = resolve(findRepository(cwd)?.top ?? resolve(GIT_WORK_TREE ?? cwd), GIT_INDEX_FILE);
  return statOf(dirname(path))?.isDirectory() ? realPath(path) : undefined;
}

/** Whether the variables were set for this work tree. A hook may have changed to another since. */
function areMeantFor({ gitDir }: Repository, env: NodeJS.ProcessEnv): boolean {
  const index = namedIndex(env);
  const holder = index && existsSync(join(dirname(index), 'HEAD')) ? dirname(index) : undefined;
  const meant = holder ?? (env.GIT_DIR ? resolve(env.GIT_DIR) : findRepository(process.cwd())?.gitDir);
  return meant !== undefined && realPath(meant) === realPath(gitDir);
}

/** The index that stands in for the work tree's own, as under `git commit -a` and `git commit PATH`. */
export function temporaryIndex(repository: Repository, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const index = namedIndex(env);
  const isOther = index !== undefined && index !== realPath(join(repository.gitDir, 'index'));
  return isOther && areMeantFor(repository, env) ? index : undefined;
}

/** The environment for git in `cwd`. */
export function gitEnvironment(cwd: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = [...PLACES, ...STORES];
  if (names.every((name) => env[name] === undefined)) return env;
  const repository = findRepository(cwd);
  // A work tree with no `.git` has only the variables to go by.
  if (!repository && env.GIT_WORK_TREE && (cwd + sep).startsWith(realPath(resolve(env.GIT_WORK_TREE)) + sep))
    return env;
  const dropped = repository && areMeantFor(repository, env) ? PLACES : names;
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !dropped.includes(name)));
  return { ...kept, GIT_INDEX_FILE: repository && temporaryIndex(repository, env) };
}
