import { lstatSync, readFileSync, type Stats } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { statOf } from '../../platform/files.js';
import { type Listing, listWorkTree } from '../../platform/fingerprint.js';
import { fileKey } from '../../platform/fnv.js';
import { ignoredAmong } from '../../platform/git.js';
import { changedInRepository } from '../../platform/git-changes.js';
import { branchOf } from '../../platform/git-head.js';
import { isInIndex } from '../../platform/git-index.js';
import { Staging } from '../../platform/git-staging.js';
import { GitState } from '../../platform/git-state.js';
import type { JsonObject } from '../../platform/json.js';
import { isObject } from '../../platform/json.js';
import { groupBy } from '../../platform/lists.js';
import { type Project, toPosix } from '../../platform/project.js';
import { ancestors, findRepository } from '../../platform/repository.js';
import { shortHash } from '../../platform/sha256.js';
import { readState, writeState } from '../../platform/state-file.js';
import { AuthorshipMemory } from './authorship-memory.js';
import { DiskCheckMemory } from './check-memory.js';
import type { CheckMemory, Content, FileMemory, Files, Place } from './workspace.js';

const MAX_HASHED_BYTES = 4 * 1024 * 1024;
/** The index is read for each of a few paths; for more, git is quicker. */
const MAX_INDEX_LOOKUPS = 4;

/** Locks and message files in git's own folder are nobody's work. Its history, settings and hooks are. */
const GIT_OWN = /(^|\/)\.git\/(?!HEAD$|config$|hooks\/|objects\/|refs\/)/;

const isRemoval = (place: Place): boolean => 'mode' in place && place.mode === 'remove';

export const memoryDir = (project: Project): string => join(project.local, 'files');

function readContent(path: string): Content | undefined {
  try {
    const stats = statOf(path);
    if (!stats?.isFile()) return undefined;
    if (stats.size > MAX_HASHED_BYTES) return { hash: `${stats.size} ${stats.mtimeMs}` };
    const bytes = readFileSync(path);
    return { hash: shortHash(bytes), bytes };
  } catch {
    return undefined;
  }
}

function linkStats(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Lives for one signal, and asks the disk and git each thing once. */
export class DiskFiles implements Files {
  readonly checks: CheckMemory;
  readonly authorship: AuthorshipMemory;
  private readonly states = new Map<string, GitState>();
  private readonly listings = new Map<string, Listing | undefined>();
  private readonly contents = new Map<string, Content | undefined>();
  private readonly ignored = new Map<string, boolean>();
  private changed: Place[] | undefined;

  constructor(
    private readonly project: Project,
    readonly named: (absolute: string) => Place,
    private readonly topOf: (absolute: string) => string | undefined,
  ) {
    this.checks = new DiskCheckMemory(project);
    this.authorship = new AuthorshipMemory(project);
  }

  gitAt({ absolute, path }: Place): GitState | undefined {
    const repository = path === undefined ? undefined : findRepository(absolute);
    if (repository && !this.states.has(repository.top)) this.states.set(repository.top, new GitState(repository));
    return repository && this.states.get(repository.top);
  }

  inGit({ absolute, path }: Place): { git: GitState; path: string } | undefined {
    const git = this.gitAt({ absolute: dirname(absolute), path });
    return git && { git, path: toPosix(relative(git.top, absolute)) };
  }

  stamp(absolute: string): string {
    const stats = linkStats(absolute);
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
  }

  changedAtMs({ absolute }: Place): number {
    for (const path of ancestors(absolute)) {
      const stats = linkStats(path);
      if (stats) return stats.ctimeMs;
    }
    return 0;
  }

  listing({ absolute }: Place): Listing | undefined {
    const { repository } = this.project;
    if (!repository) return undefined;
    const top = this.topOf(absolute) ?? repository.top;
    if (!this.listings.has(top)) this.listings.set(top, listWorkTree(top));
    return this.listings.get(top);
  }

  staging({ absolute, path }: Place): Staging | undefined {
    const repository = path !== undefined && statOf(absolute)?.isDirectory() && findRepository(absolute);
    return repository ? new Staging(repository) : undefined;
  }

  exists({ absolute }: Place): boolean {
    return statOf(absolute) !== undefined;
  }

  content({ absolute }: Place): Content | undefined {
    if (!this.contents.has(absolute)) this.contents.set(absolute, readContent(absolute));
    return this.contents.get(absolute);
  }

  memory(place: Place): FileMemory {
    const hasShape = ({ seen, writes }: JsonObject): boolean =>
      [seen, writes].every((list) => Array.isArray(list) && list.every(isObject));
    return readState<FileMemory>(this.memoryPath(place), hasShape) ?? { revision: 0, seen: [], writes: [] };
  }

  remember(place: Place, change: (memory: FileMemory) => void): void {
    const memory = this.memory(place);
    change(memory);
    writeState(this.memoryPath(place), memory);
  }

  governed<P extends Place>(places: readonly P[]): P[] {
    const inside = places.filter(({ path }) => path !== undefined && !GIT_OWN.test(path));
    const unknown = inside.map(({ absolute }) => absolute).filter((absolute) => !this.ignored.has(absolute));
    // Git matches `build/` only to a folder that exists, and `rm -rf build` is as harmless when it does not.
    const gone = new Set(
      inside.filter((place) => isRemoval(place) && !statOf(place.absolute)).map((place) => place.absolute),
    );
    // Each file is put to the work tree or submodule that holds it.
    for (const group of groupBy(unknown, (absolute) => findRepository(dirname(absolute))?.top).values()) {
      const repository = findRepository(dirname(group[0] ?? ''));
      for (const absolute of group) this.ignored.set(absolute, false);
      if (!repository) continue;
      const paths = group.map((absolute) => toPosix(relative(repository.top, absolute)));
      const unsure = paths.length > MAX_INDEX_LOOKUPS ? paths : paths.filter((path) => !isInIndex(repository, path));
      const asked = unsure.flatMap((path) => (gone.has(join(repository.top, path)) ? [path, `${path}/`] : [path]));
      for (const path of asked.length > 0 ? ignoredAmong(repository.top, asked) : [])
        this.ignored.set(resolve(repository.top, path), true);
    }
    return inside.filter(({ absolute }) => !this.ignored.get(absolute));
  }

  branchAt({ absolute }: Place): string | undefined {
    return /^refs\/heads\/(.+)/.exec(branchOf(findRepository(absolute)))?.[1];
  }

  changedSince(timeMs: number, untilMs?: number): Place[] {
    const { repository } = this.project;
    this.changed ??= repository ? changedInRepository(repository, timeMs).map(this.named) : [];
    if (untilMs === undefined) return this.changed;
    return this.changed.filter(({ absolute }) => (statOf(absolute)?.ctimeMs ?? 0) <= untilMs);
  }

  private memoryPath({ absolute }: Place): string {
    return join(memoryDir(this.project), fileKey(absolute));
  }
}
