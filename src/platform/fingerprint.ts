/**
 * Names the content of a work tree or a commit, so that the two can be compared. A work tree is listed as
 * `git add -A` would stage it, but git's index and objects are only read.
 */
import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from './files.js';
import { gitBytes } from './git.js';
import { lazy, sumOf } from './lists.js';
import { ORCHESTRATION } from './project.js';
import { repositoryAt } from './repository.js';
import { sha256 } from './sha256.js';

const LIMIT_MS = 2000;
/** For a command, which no agent waits for. */
const PATIENT_MS = 60_000;
const MAX_FILES = 200_000;
/** Of the files that differ from the index, which alone are read. */
const MAX_READ_FILES = 5000;
const MAX_READ_BYTES = 128 * 1024 * 1024;

const [PLAIN, EXECUTABLE, LINK, SUBMODULE] = ['100644', '100755', '120000', '160000'];

export interface Listing {
  top: string;
  fingerprint: string;
  /** `<mode> <object id>` by path from the top. A path has one character a byte, since it need not be UTF-8. */
  entries: Map<string, string>;
  /** The paths that are untracked, or may differ from the index. */
  unstaged: string[];
  untracked: string[];
}

/** A listing's path as text. */
export const decodePath = (path: string): string => Buffer.from(path, 'latin1').toString();

export const isOrchestration = (path: string): boolean => `/${path}/`.includes(`/${ORCHESTRATION}/`);

/** Git in one folder, until a deadline. Throws when git fails or the time is up. */
class TimedGit {
  constructor(
    readonly top: string,
    readonly deadline: number = performance.now() + LIMIT_MS,
  ) {}

  text(args: readonly string[], input?: string): string {
    const leftMs = Math.ceil(this.deadline - performance.now());
    const bytes = leftMs > 0 && gitBytes(this.top, args, input, leftMs);
    if (!bytes) throw new Error(`git ${args[0]} gave no answer`);
    return bytes.toString('latin1');
  }

  /** The fields before each record's tab, and its path. An untracked file has only the field `?`. */
  records(args: readonly string[]): [string[], string][] {
    const lines = this.text(args).split('\0').slice(0, -1);
    if (lines.length > MAX_FILES) throw new RangeError('too many files');
    return lines.flatMap((line): [string[], string][] => {
      const end = line.startsWith('? ') ? 1 : line.indexOf('\t');
      const path = line.slice(end + 1).replace(/\/$/, '');
      return isOrchestration(path) ? [] : [[line.slice(0, end).split(' '), path]];
    });
  }

  isOn(setting: string): boolean {
    return this.text(['config', '--type=bool', '--default=true', setting]).startsWith('true');
  }
}

function fingerprintOf(entries: ReadonlyMap<string, string>): string {
  const lines = [...entries.keys()].sort().map((path) => `${entries.get(path)}\t${path}\0`);
  return sha256(Buffer.from(lines.join(''), 'latin1')).slice(0, 32);
}

function ofCommit(git: TimedGit, commit: string): Listing {
  const records = git.records(['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', commit]);
  const entries = new Map(records.map(([[mode, , id], path]) => [path, `${mode} ${id}`]));
  return { top: git.top, entries, fingerprint: fingerprintOf(entries), unstaged: [], untracked: [] };
}

/** A submodule's commit while its files are that commit's, and otherwise their own fingerprint. */
function submoduleId(git: TimedGit): string {
  const { fingerprint } = list(git);
  const head = git.text(['rev-parse', '--revs-only', 'HEAD']).trim();
  return head && ofCommit(git, head).fingerprint === fingerprint ? head : fingerprint;
}

const bytesOf = (top: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);

/** A path as git reads it from a line, whatever bytes it holds. */
const quoted = (path: string): string =>
  `"${path.replace(/[^\w./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"\n`;

/** Gives the files their entries. Git hashes them, so that line endings and filters apply as in a commit. */
function hashFiles(git: TimedGit, files: readonly [string, Stats][], entries: Map<string, string>): void {
  if (files.length > MAX_READ_FILES || sumOf(files, ([, { size }]) => size) > MAX_READ_BYTES) {
    throw new RangeError('too much to read');
  }
  const [hasModes, hasLinks] = [lazy(() => git.isOn('core.fileMode')), lazy(() => git.isOn('core.symlinks'))];
  const ids = git.text(['hash-object', '--stdin-paths'], files.map(([path]) => quoted(path)).join('')).split('\n');
  for (const [at, [path, stats]] of files.entries()) {
    const staged = entries.get(path)?.slice(0, 6) ?? PLAIN;
    const seen = stats.mode & 0o100 ? EXECUTABLE : PLAIN;
    const isBelieved = seen === staged || (staged === LINK ? hasLinks() : hasModes());
    entries.set(path, `${isBelieved ? seen : staged} ${ids[at]}`);
  }
}

function list(git: TimedGit): Listing {
  const { top } = git;
  const entries = new Map<string, string>();
  /** With git's tag for each: `S` is outside a sparse checkout, and lower case is assumed unchanged. */
  const unsure = new Map<string, string>();
  const listed = git.records(['ls-files', '-z', '-v', '--stage', '--modified', '--others', '--exclude-standard']);
  for (const [[tag = '', mode, id], path] of listed) {
    if (id) entries.set(path, `${mode} ${id}`);
    if (tag !== 'H' || mode === SUBMODULE) unsure.set(path, tag);
  }
  const files: [string, Stats][] = [];
  for (const [path, tag] of unsure) {
    const stats = unlessMissing(() => lstatSync(bytesOf(top, path), { throwIfNoEntry: false }));
    const folder = stats?.isDirectory() && join(top, decodePath(path));
    if (stats?.isFile()) files.push([path, stats]);
    else if (stats?.isSymbolicLink()) {
      entries.set(path, `${LINK} ${git.text(['hash-object', '--stdin'], readlinkSync(bytesOf(top, path))).trim()}`);
    } else if (folder && repositoryAt(folder)) {
      // Another work tree of this clone, kept inside this one, holds other work.
      const isOwn = repositoryAt(folder)?.commonDir === repositoryAt(top)?.commonDir;
      if (!isOwn) entries.set(path, `${SUBMODULE} ${submoduleId(new TimedGit(folder, git.deadline))}`);
    } else {
      const isNotCheckedOut = folder ? entries.get(path)?.startsWith(SUBMODULE) : /s/i.test(tag);
      if (!isNotCheckedOut) entries.delete(path);
    }
  }
  if (files.length > 0) hashFiles(git, files, entries);
  const unstaged = files.map(([path]) => path);
  const untracked = unstaged.filter((path) => unsure.get(path) === '?');
  return { top, entries, fingerprint: fingerprintOf(entries), unstaged, untracked };
}

function unlessFailing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The tracked files and the untracked ones that git does not ignore. Undefined when git fails, or past a limit. */
export function listWorkTree(top: string, { patient = false } = {}): Listing | undefined {
  return unlessFailing(() => list(new TimedGit(top, performance.now() + (patient ? PATIENT_MS : LIMIT_MS))));
}

/** What `listWorkTree` gives for a clean checkout of the commit. */
export function listCommit(top: string, commit: string): Listing | undefined {
  return unlessFailing(() => ofCommit(new TimedGit(top, performance.now() + PATIENT_MS), commit));
}

export function fingerprintOfCommit(top: string, commit: string): string | undefined {
  return listCommit(top, commit)?.fingerprint;
}

/** The paths that two listings disagree on. */
export function differing(a: Listing, b: Listing): string[] {
  if (a.fingerprint === b.fingerprint) return [];
  const added = [...b.entries.keys()].filter((path) => !a.entries.has(path));
  return [...a.entries.keys()].filter((path) => a.entries.get(path) !== b.entries.get(path)).concat(added);
}
