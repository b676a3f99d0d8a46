import { existsSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { InputError } from './errors.js';
import { statOf } from './files.js';
import { fileKey } from './fnv.js';
import { hasStash } from './git-refs.js';
import { ancestors, findRepository, type Repository } from './repository.js';
import { nativePath } from './typed-path.js';

export const ORCHESTRATION = '.orchestration';
/** What `init` puts there for people to commit. */
const COMMITTED_FILES = ['hook_registry.json', 'active_intents.yaml', '.gitignore'];

/** Where a project keeps things. Every path is absolute. */
export interface Project {
  /** The folder that holds `.orchestration`. */
  root: string;
  /** `.orchestration` itself. */
  dir: string;
  /** The ledger. */
  trace: string;
  repository: Repository | undefined;
  /** `root` from the top of the work tree: empty, or ending in a slash. */
  prefix: string;
  /** State of this work tree that git never sees. */
  local: string;
  /** State shared by all work trees of this clone. */
  common: string;
  /** Can be deleted at any time. */
  cache: string;
}

/** Where a project without git keeps its local state. */
export function localWithoutGit(dir: string): string {
  return join(dir, '.local');
}

/** `git stash --all` takes ignored files too, and its `pop` fails if a hook has written one of them anew. */
export function mayBeStashed({ repository }: Project, path: string): boolean {
  return repository !== undefined && !existsSync(path) && hasStash(repository);
}

export function toPosix(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** `root` must be a real path. */
export function projectAt(root: string, repository: Repository | undefined = findRepository(root)): Project {
  const dir = join(root, ORCHESTRATION);
  const inside = repository && repository.top !== root ? toPosix(relative(repository.top, root)) : '';
  const name = inside ? `orch-${fileKey(inside)}` : 'orch';
  const local = repository ? join(repository.gitDir, name) : localWithoutGit(dir);
  return {
    root,
    dir,
    trace: join(dir, 'agent_trace'),
    repository,
    prefix: inside && `${inside}/`,
    local,
    common: repository ? join(repository.commonDir, name) : local,
    cache: join(local, 'cache'),
  };
}

/** Says that `orch init` ran here, so recording goes on while a checkout or a stash has taken the folder away. */
export function installedMark(project: Project): string {
  return join(project.local, 'installed');
}

/** Where the text of the last good registry and intents is kept. */
export const lastGoodDir = (project: Project): string => join(project.local, 'last-good');

/**
 * False on a branch from before `init`, or while a stash holds the folder. Nothing may be added to the work tree then.
 * Ignored files stay behind on such a branch, so the folder itself says nothing.
 */
export function isCheckedOut(project: Project): boolean {
  const holds = (name: string): boolean => existsSync(join(project.dir, name));
  if (COMMITTED_FILES.some(holds)) return true;
  return holds('') && !existsSync(installedMark(project)) && !existsSync(lastGoodDir(project));
}

/** The nearest project at or above `start`. */
export function findProject(start: string): Project | undefined {
  const folder = nativePath(start);
  if (!existsSync(folder)) return undefined;
  const from = realpathSync.native(folder);
  let repository = findRepository(from);
  for (const dir of ancestors(from)) {
    if (repository && dir.length < repository.top.length) repository = findRepository(dir);
    const project = projectAt(dir, repository);
    if (statOf(project.dir)?.isDirectory() || existsSync(installedMark(project))) return project;
  }
  return undefined;
}

export function requireProject(start: string): Project {
  const project = findProject(start);
  if (project) return project;
  throw new InputError(`no ${ORCHESTRATION} folder here or above. Run "orch init" at the root of your project.`);
}
