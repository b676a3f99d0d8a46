/** Turns a shell command's write into the paths that it will touch. */
import { lstatSync, statSync } from 'node:fs';
import { basename, normalize, sep } from 'node:path';
import type { ShellWrite } from '../../analysis/shell/types.js';
import { entriesOf, hasGlob, matches } from '../../platform/glob.js';
import { unique } from '../../platform/lists.js';
import type { TimeBudget } from '../../platform/time-budget.js';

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

/** `absolute` makes a path absolute and leaves its `..` in place. `restored` names the files that git would put back. */
export function expandWrite(
  write: ShellWrite,
  absolute: (path: string) => string,
  restored: (source: string, folder: string) => string[] | undefined,
  budget: TimeBudget,
): string[] {
  const named = readingsOf(absolute(write.path)).flatMap((path) => namedBy(path, write, budget));
  const origins = (write.sources ?? [])
    .map(absolute)
    .flatMap((source) => (hasGlob(source) ? matches(source, budget) : [source]));
  const share = Math.ceil(MAX_EXPANDED / named.length / Math.max(1, origins.length));
  return named.flatMap((target) => {
    const { restoredFrom } = write;
    const differing = restoredFrom !== undefined && isFolder(target, false) && restored(restoredFrom, target);
    if (differing) return differing;
    if (origins.length === 0) return write.recursive ? withContents(target, target, share) : [target];
    const into = isFolder(target, true);
    return origins
      .slice(0, Math.ceil(MAX_EXPANDED / named.length))
      .flatMap((origin) => withContents(into ? `${target}${sep}${basename(origin)}` : target, origin, share));
  });
}
