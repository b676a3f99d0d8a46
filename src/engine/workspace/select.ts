/** Finds the files that `find`, `grep -l` or `git ls-files` would list, and those that a formatter would take. */
import { type Dirent, lstatSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import type { Pattern } from '../../analysis/new-text.js';
import type { FileTest, Selection, ShellWrite } from '../../analysis/shell/types.js';
import { git, gitLines } from '../../platform/git.js';
import { entriesOf, hasGlob } from '../../platform/glob.js';
import { ORCHESTRATION, toPosix } from '../../platform/project.js';
import type { TimeBudget } from '../../platform/time-budget.js';

/** For all searches of one signal. What they have not reached by then is missed. */
export const SEARCHES_LIMIT_MS = 500;
const MAX_SEARCHED_BYTES = 1024 * 1024;
/** Large and seldom meant, so they are walked last. */
const BULKY = /^(\.git|node_modules|\.?venv|target)$/;
const PROJECT_MARKS = ['.git', ORCHESTRATION, 'package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml'];

interface Entry {
  path: string;
  /** As the program prints it. */
  printed: string;
  depth: number;
  type: Dirent | Stats | undefined;
  pruned?: boolean;
  selected?: boolean;
}

function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

const lookAt = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }));

const compiled = new WeakMap<Pattern, RegExp>();

function regexOf(pattern: Pattern): RegExp {
  const regex = compiled.get(pattern) ?? new RegExp(pattern.source, pattern.flags);
  compiled.set(pattern, regex);
  return regex;
}

function holds({ path, type }: Entry, pattern: Pattern): boolean {
  if (!type?.isFile() || (lookAt(path)?.size ?? 0) > MAX_SEARCHED_BYTES) return false;
  const text = attempt(() => readFileSync(path, 'utf8'));
  const regex = regexOf(pattern);
  return (
    !!text &&
    !text.includes('\0') &&
    text
      .replace(/\n$/, '')
      .split('\n')
      .some((line) => regex.test(line))
  );
}

function passes(entry: Entry, test: FileTest): boolean {
  const { path, printed, type } = entry;
  switch (test.kind) {
    case 'all':
      return test.tests.every((one) => passes(entry, one));
    case 'any':
      return test.tests.some((one) => passes(entry, one));
    case 'not':
      return !passes(entry, test.test);
    case 'name':
      return regexOf(test.pattern).test(basename(printed));
    case 'path':
      return regexOf(test.pattern).test(printed);
    case 'holds':
      return holds(entry, test.pattern);
    case 'type':
      return test.letters.includes(type?.isDirectory() ? 'd' : type?.isSymbolicLink() ? 'l' : 'f');
    case 'empty':
      return type?.isDirectory() ? entriesOf(path).length === 0 : lookAt(path)?.size === 0;
    case 'prune':
      entry.pruned = true;
      return true;
    case 'select':
      entry.selected = true;
      return true;
  }
}

function below({ path, printed, depth }: Entry, name: string, type: Entry['type']): Entry {
  const joint = printed === '' || printed.endsWith('/') ? '' : '/';
  return { path: `${path}${sep}${name}`, printed: `${printed}${joint}${name}`, depth: depth + 1, type };
}

/** Nearer entries come first. A folder is entered once it has been tested, unless that pruned it. */
function* walk(start: Entry, maxDepth: number): Generator<Entry> {
  yield start;
  const [folders, bulky]: [Entry[], Entry[]] = [[start], []];
  for (let folder = folders.shift(); folder; folder = folders.shift() ?? bulky.shift()) {
    if (folder.pruned || folder.depth >= maxDepth) continue;
    for (const found of entriesOf(folder.path)) {
      const entry = below(folder, found.name, found);
      yield entry;
      if (found.isDirectory()) (BULKY.test(found.name) ? bulky : folders).push(entry);
    }
  }
}

function* named(start: Entry, names: readonly string[]): Generator<Entry> {
  for (const name of names) yield below(start, name, lookAt(join(start.path, name)));
}

function knownToGit(folder: string, among: NonNullable<Selection['among']>): string[] {
  return gitLines(folder, ['ls-files', '-z', ...(among === 'unignored' ? ['-co', '--exclude-standard'] : [])]);
}

/** The start as it was typed, with what each of its globs matched. */
function printedStart(typed: string, path: string): string {
  const names = toPosix(path).split('/');
  const parts = typed.replace(/\/+$/, '').split('/');
  return hasGlob(typed)
    ? parts.map((part, at) => (hasGlob(part) ? names.at(at - parts.length) : part)).join('/')
    : typed;
}

/** Up to `most` of what a search from `path` lists. Folders count only `withFolders`. */
export function select(
  path: string,
  { start, expression, filters = [], minDepth = 0, maxDepth = Infinity, among }: Selection,
  { most, withFolders, budget }: { most: number; withFolders: boolean; budget: TimeBudget },
): string[] {
  const type = lookAt(start.endsWith('/') ? `${path}${sep}` : path);
  if (!type || budget.isSpent) return [];
  const names = among && type.isDirectory() ? knownToGit(path, among) : undefined;
  const found = new Set<string>();
  budget.run(SEARCHES_LIMIT_MS, () => {
    const first: Entry = { path, printed: printedStart(start, path), depth: 0, type };
    for (const entry of names ? named(first, names) : walk(first, type.isDirectory() ? maxDepth : 0)) {
      if (!entry.type || entry.depth < minDepth) continue;
      passes(entry, expression ?? { kind: 'select' });
      const counts = entry.selected && (withFolders || !entry.type.isDirectory());
      if (counts && filters.every((test) => passes(entry, test)) && found.add(entry.path).size >= most) return;
    }
  });
  return [...found];
}

/** Formatting all of a project changes few of its files, so that is left to the scan afterwards. */
export const isProject = (path: string): boolean => PROJECT_MARKS.some((mark) => lookAt(join(path, mark)));

function withoutIgnored(files: string[], ignoreFile: string): string[] {
  if (files.length === 0 || !lookAt(ignoreFile)) return files;
  const folder = dirname(ignoreFile);
  // Its syntax is that of `.gitignore`.
  const listing = git(folder, ['ls-files', '-z', '--cached', '--ignored', `--exclude-from=${ignoreFile}`]) ?? '';
  const ignored = new Set(listing.split('\0'));
  return files.filter((file) => !ignored.has(toPosix(relative(folder, file))));
}

/** The files that a formatter takes when it is given `paths`. `absolute` makes its ignore file's path absolute. */
export function formattedAmong(
  paths: readonly string[],
  { extensions, ignoreFile }: NonNullable<ShellWrite['formatter']>,
  absolute: (path: string) => string,
): string[] {
  const files = paths.flatMap((path) => {
    const type = lookAt(path);
    if (!type?.isDirectory()) return type ? [path] : [];
    const names = knownToGit(path, 'unignored').filter((name) => extensions.includes(extname(name).slice(1) || '.'));
    return names.map((name) => join(path, name));
  });
  return ignoreFile ? withoutIgnored(files, absolute(ignoreFile)) : files;
}
