import { dirname, join, sep } from 'node:path';
import { statOf } from './files.js';
import { git, gitLines } from './git.js';
import { lastMovedMs } from './git-refs.js';
import { unique } from './lists.js';
import { ORCHESTRATION } from './project.js';
import type { Repository } from './repository.js';
import { ancestors, findRepository } from './repository.js';

/** A ledger can have more files than its project, and git rereads each whose kept link has come or gone. */
export const WITHOUT_LEDGER = `:(exclude,glob)**/${ORCHESTRATION}/agent_trace/**`;

const FOLDERS_ASKED = 2;

/** Files of commits authored since the time. A rebase or a pull brings older authors' dates, and is left out. */
function committedSince(repository: Repository, timeMs: number): string[] {
  const { top } = repository;
  const seconds = Math.floor(timeMs / 1000);
  const movedMs = lastMovedMs(repository);
  // Some file systems round a time down by two seconds.
  if (movedMs !== undefined && movedMs < (seconds - 2) * 1000) return [];
  const commits = gitLines(top, [
    'log',
    '--no-merges',
    '--no-show-signature',
    '-n50',
    `--since=${seconds}`,
    '--format=%at %H',
  ])
    .filter((line) => Number.parseInt(line, 10) >= seconds)
    .map((line) => `${line.split(' ')[1]}\n`);
  if (commits.length === 0) return [];
  return gitLines(top, ['diff-tree', '--stdin', '-r', '-z', '--no-commit-id', '--name-only'], commits.join(''));
}

/** Absolute paths that git sees as changed, and that were touched since the time. A deleted file goes by its folder's time. */
export function changedInRepository(repository: Repository, timeMs: number): string[] {
  const { top } = repository;
  const status = ['status', '--porcelain', '-z', '-uall', '--no-renames', '--ignore-submodules'];
  const dirty = gitLines(top, [...status, '--', WITHOUT_LEDGER]);
  const isRecent = (path: string): boolean => {
    for (const candidate of ancestors(path)) {
      const stats = statOf(candidate);
      if (stats) return stats.ctimeMs >= timeMs;
    }
    return false;
  };
  const paths = unique([...dirty.map((line) => line.slice(3)), ...committedSince(repository, timeMs)]);
  return paths.map((path) => join(top, path)).filter(isRecent);
}

/**
 * The files below a folder that differ from what a commit holds, or with `''` from the index, as absolute paths.
 * Undefined when git cannot tell. `git diff` would be more direct, but cannot be told to leave the index unlocked.
 */
function differingFrom(source: string, folder: string): string[] | undefined {
  const top = findRepository(folder)?.top;
  if (!top) return undefined;
  const status = git(folder, ['status', '--porcelain', '-z', '-uno', '--no-renames', '--ignore-submodules', '--', '.']);
  const committed =
    source && git(folder, ['diff-tree', '-r', '-z', '--name-only', '--end-of-options', source, 'HEAD', '--', '.']);
  if (status === undefined || committed === undefined) return undefined;
  // The second letter compares the file with the index.
  const dirty = status.split('\0').filter((line) => source !== '' || line[1] !== ' ');
  const paths = [...dirty.map((line) => line.slice(3)), ...committed.split('\0')];
  return unique(paths.filter(Boolean)).map((path) => join(top, path));
}

/** Asks git about a few folders one by one, and for more about the whole work tree at once. */
export class Differences {
  private readonly asked = new Map<string, string[] | undefined>();

  /** The files at or below a real path that differ from `source`. Undefined when git cannot tell. */
  at(source: string, path: string): string[] | undefined {
    const nearest = [...ancestors(path)].find((one) => statOf(one)?.isDirectory()) ?? dirname(path);
    const isKnown = this.asked.has(`${source} ${nearest}`);
    const folder = isKnown || this.asked.size < FOLDERS_ASKED ? nearest : (findRepository(nearest)?.top ?? nearest);
    const key = `${source} ${folder}`;
    if (!this.asked.has(key)) this.asked.set(key, differingFrom(source, folder));
    return this.asked.get(key)?.filter((file) => (file + sep).startsWith(path + sep));
  }
}

/** Whether any of `paths` is new, changed or deleted since the last commit. */
export function isAnyUncommitted(cwd: string, paths: readonly string[]): boolean {
  const status = ['--literal-pathspecs', 'status', '--porcelain', '-uall', '--ignore-submodules', '--', ...paths];
  return paths.length > 0 && gitLines(cwd, status).length > 0;
}
