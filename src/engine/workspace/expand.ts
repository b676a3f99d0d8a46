/** Turns a shell command's write into the paths that it will touch. */
import { lstatSync, statSync } from 'node:fs';
import { basename, dirname, join, normalize, sep } from 'node:path';
import type { ShellWrite } from '../../analysis/shell/types.js';
import { entriesOf, hasGlob, matches } from '../../platform/glob.js';
import { unique } from '../../platform/lists.js';
import { realPath } from '../../platform/real-path.js';
import type { TimeBudget } from '../../platform/time-budget.js';
import { formattedAmong, isProject, select } from './select.js';

/** Shared among the folders of one write. A folder with more is judged by its nearest files and subfolders. */
export const MAX_EXPANDED = 2000;
const MAX_READINGS = 16;

function isFolder(path: string, follow: boolean): boolean {
  try {
    return (follow ? statSync : lstatSync)(path).isDirectory();
  } catch {
    return false;
  }
}

/** What lies below a folder, each as a suffix that starts with a separator. Nearer files come first. */
function below(dir: string, most: number): string[] {
  const files: string[] = [];
  const folders = [''];
  for (let folder = folders.shift(); folder !== undefined; folder = folders.shift()) {
    for (const entry of entriesOf(dir + folder))
      (entry.isDirectory() ? folders : files).push(`${folder}${sep}${entry.name}`);
    if (files.length + folders.length > most) return [...files, ...folders].slice(0, most);
  }
  return files;
}

function withContents(path: string, from: string, most: number): string[] {
  const inside = isFolder(from, false) ? below(from, most) : [];
  return inside.length > 0 ? inside.map((suffix) => path + suffix) : [path];
}

/** After a link, `cd ..` goes back the way it came and the system does not. Any part of `path` may be from a `cd`. */
function readingsOf(path: string): string[] {
  const ends = [...path.matchAll(/\/\.\.(?=\/|$)/g)].slice(-MAX_READINGS).map(({ index }) => index + 3);
  return unique([path, ...ends.map((end) => normalize(path.slice(0, end)) + path.slice(end))]);
}

/** A pattern that matches nothing is passed on as it is, and may become a file's name. */
function namedBy(path: string, { glob, mode }: ShellWrite, budget: TimeBudget): string[] {
  const found = glob ? matches(path, budget) : [path];
  return found.length > 0 || mode === 'remove' ? found : [path];
}

export interface Expansion {
  /** Makes a path absolute and leaves its `..` in place. */
  absolute(path: string): string;
  /** What `find` gave before the call. The disk is asked only then, since the call changes what it would say. */
  asBefore(question: string, find: () => string[] | undefined): string[] | undefined;
  /** The files at or below a real path that differ from a commit, or with `''` from the index. */
  differing(source: string, path: string): string[] | undefined;
  globBudget: TimeBudget;
  searchBudget: TimeBudget;
}

/** What a search or a formatter takes from the paths that it is given. */
function takenFrom(given: string[], write: ShellWrite, { absolute, searchBudget: budget }: Expansion): string[] {
  const { selection, formatter, recursive = false } = write;
  const starts = formatter ? given.filter((path) => !isProject(path)) : given;
  const limits = { most: MAX_EXPANDED, withFolders: recursive, budget };
  const found = selection ? starts.flatMap((path) => select(path, selection, limits)) : starts;
  return formatter ? formattedAmong(found, formatter, absolute) : found;
}

/** Git restores a link itself, and not what it points to. */
const realName = (path: string): string =>
  isFolder(path, false) ? realPath(path) : join(realPath(dirname(path)), basename(path));

export function expandWrite(write: ShellWrite, expansion: Expansion): string[] {
  const { absolute, asBefore, globBudget: budget } = expansion;
  const given = (): string[] => readingsOf(absolute(write.path)).flatMap((path) => namedBy(path, write, budget));
  const isChosen = write.selection || write.formatter;
  const named = isChosen
    ? (asBefore(JSON.stringify(write), () => takenFrom(given(), write, expansion)) ?? [])
    : given();
  const sources = (write.sources ?? []).map(absolute);
  const origins = sources.flatMap((source) =>
    hasGlob(source) ? (asBefore(source, () => matches(source, budget)) ?? []) : [source],
  );
  if (sources.length > 0 && origins.length === 0) return [];
  const share = Math.ceil(MAX_EXPANDED / named.length / Math.max(1, origins.length));
  return named.flatMap((target) => {
    const { restoredFrom } = write;
    const differing =
      restoredFrom !== undefined &&
      asBefore(`${restoredFrom} ${target}`, () => expansion.differing(restoredFrom, realName(target)));
    if (differing) return differing;
    if (origins.length === 0) return write.recursive ? withContents(target, target, share) : [target];
    const into = isFolder(target, true);
    return origins
      .filter((origin) => !write.filesOnly || !isFolder(origin, true))
      .slice(0, Math.ceil(MAX_EXPANDED / named.length))
      .flatMap((origin) => withContents(into ? `${target}${sep}${basename(origin)}` : target, origin, share));
  });
}
