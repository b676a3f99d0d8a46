import type { Staging } from '../../platform/git-staging.js';
import type { Selection } from './pathspec.js';

/** A path that differs somewhere among the last commit, the index and the work tree. */
interface Entry {
  inHead: boolean;
  inIndex: boolean;
  onDisk: boolean;
  /** The index differs from the last commit. */
  staged: boolean;
  /** The work tree differs from the index. */
  unstaged: boolean;
  /** The line has changed what the index holds. */
  restaged?: true;
}

function entryOf([index, disk]: string): Entry {
  if (index === '?') return { inHead: false, inIndex: false, onDisk: true, staged: false, unstaged: true };
  const inIndex = index !== 'D';
  const inHead = index !== 'A' && disk !== 'A';
  return { inHead, inIndex, onDisk: inIndex && disk !== 'D', staged: index !== ' ', unstaged: disk !== ' ' };
}

const clean = (exists: boolean): Entry => ({
  inHead: exists,
  inIndex: exists,
  onDisk: exists,
  staged: false,
  unstaged: false,
});

function stage(entry: Entry): void {
  if (!entry.unstaged) return;
  Object.assign(entry, {
    inIndex: entry.onDisk,
    staged: entry.inHead || entry.onDisk,
    unstaged: false,
    restaged: true,
  });
}

/** One repository's index, as it will be after each command of a line. Paths are from the repository's top. */
export class IndexModel {
  private readonly entries = new Map<string, Entry>();
  private stashed: [string, Entry][] = [];

  constructor(readonly staging: Staging) {
    for (const [path, letters] of staging.status()) {
      // After `git rm --cached`, a path is listed as deleted and again as untracked.
      const deleted = this.entries.get(path);
      this.entries.set(path, deleted ? { ...deleted, onDisk: true, unstaged: true } : entryOf(letters));
    }
  }

  isTracked(path: string): boolean {
    return this.entries.get(path)?.inIndex ?? this.staging.tracked().has(path);
  }

  /** The work tree's file is written, or removed. */
  write(path: string, exists: boolean): void {
    const entry = this.entry(path);
    Object.assign(entry, { onDisk: exists, unstaged: exists || entry.inIndex });
  }

  add(selection: Selection, which: 'all' | 'tracked' | 'intent'): void {
    for (const [, entry] of this.among(selection)) {
      if (which === 'intent') entry.inIndex ||= entry.onDisk;
      else if (which === 'all' || entry.inIndex) stage(entry);
    }
  }

  remove(selection: Selection, keepsFile: boolean): void {
    for (const path of [...this.staging.tracked()].filter(selection)) this.entry(path);
    for (const [, entry] of this.among(selection).filter(([, { inIndex }]) => inIndex)) {
      const onDisk = keepsFile && entry.onDisk;
      Object.assign(entry, { inIndex: false, onDisk, staged: entry.inHead, unstaged: onDisk, restaged: true });
    }
  }

  unstage(selection: Selection): void {
    for (const [, entry] of this.among(selection)) {
      const unstaged = (entry.staged || entry.unstaged) && (entry.inHead || entry.onDisk);
      Object.assign(entry, { inIndex: entry.inHead, staged: false, unstaged });
    }
  }

  /** Puts tracked files back as the index has them, or as the last commit does. */
  discard(selection: Selection, to: 'index' | 'commit'): void {
    for (const [path, entry] of this.among(selection)) {
      if (to === 'commit' && (entry.inIndex || entry.inHead)) this.entries.set(path, clean(entry.inHead));
      else if (entry.inIndex) Object.assign(entry, { onDisk: true, unstaged: false });
    }
  }

  stash(selection: Selection, withUntracked: boolean): void {
    this.stashed = this.among(selection).filter(([, { inIndex, inHead }]) => withUntracked || inIndex || inHead);
    for (const [path, { inHead }] of this.stashed) this.entries.set(path, clean(inHead));
  }

  /** Brings back what this line has stashed. */
  unstash(): void {
    for (const [path, { staged, unstaged, onDisk }] of this.stashed) if (staged || unstaged) this.write(path, onDisk);
  }

  /** The branch moves to another commit, and the index stays. */
  moveTo(commit: string): void {
    for (const [path, letter] of this.staging.against(commit) ?? []) {
      Object.assign(this.entry(path), { staged: true, inHead: letter !== 'A' });
    }
  }

  /** Commits what is staged among `selection`, and gives those paths. */
  commit(selection: Selection, amends: boolean): string[] {
    const staged = this.among(selection).filter(([, entry]) => entry.staged);
    // What a merge brings in is not this commit's work, and neither is an amendment that takes a change back out.
    const base = amends ? 'HEAD^' : this.staging.isMerging && 'MERGE_HEAD';
    const news = base && staged.length > 0 ? this.staging.against(base) : undefined;
    const isNews = (path: string, { restaged, inIndex }: Entry): boolean =>
      !news || (restaged ? inIndex || news.get(path) !== 'A' : news.has(path));
    for (const [, entry] of staged) Object.assign(entry, { staged: false, inHead: entry.inIndex });
    return staged.filter(([path, entry]) => isNews(path, entry)).map(([path]) => path);
  }

  private among(selection: Selection): [string, Entry][] {
    return [...this.entries].filter(([path]) => selection(path));
  }

  private entry(path: string): Entry {
    const entry = this.entries.get(path) ?? clean(this.staging.tracked().has(path));
    this.entries.set(path, entry);
    return entry;
  }
}
