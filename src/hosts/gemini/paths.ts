/** The client corrects the paths that a model gives, and tells a hook only what the model gave. */
import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { gitLines } from '../../platform/git.js';
import { toPosix } from '../../platform/project.js';

/** The client gives up its search for a file after this many folders. */
const SEARCHED_FOLDERS = 50;

/** `path` without its percent escapes. One malformed escape leaves all of them. */
export function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** A leading `@` is a mention, unless something in `cwd` has that name. */
function unmentioned(path: string, cwd: string): string {
  const [, slashes, rest] = /^@([\\/]*)([^\\/].*)$/s.exec(path) ?? [];
  if (!rest) return path;
  const literal = slashes ? path : `@${rest.split(/[\\/]/)[0]}`;
  return existsSync(resolve(cwd, literal)) ? path : rest;
}

/** The file that `read_file` or `write_file` takes `path` for. */
export function fileAt(path: string, cwd: string): string {
  return decoded(unmentioned(path.replaceAll('\0', ''), cwd));
}

function entriesIn(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    // The client passes over a folder that it cannot read.
    return [];
  }
}

/** The client goes by `.geminiignore` where git would go by the person's own list, and spares no tracked file. */
function ignoredAmong(cwd: string, paths: readonly string[]): Set<string> {
  const args = ['-c', `core.excludesFile=${join(cwd, '.geminiignore')}`, 'check-ignore', '--no-index', '-z', '--stdin'];
  return new Set(paths.length > 0 ? gitLines(cwd, args, paths.join('\0')) : []);
}

/** The files called `name` in the folders nearest to `cwd`. */
function filesNamed(name: string, cwd: string): string[] {
  const found: string[] = [];
  let [level, left] = [['.'], SEARCHED_FOLDERS];
  while (level.length > 0) {
    left -= level.length;
    const entries = level.flatMap((dir) =>
      entriesIn(join(cwd, dir))
        .filter((entry) => (entry.isDirectory() ? entry.name !== '.git' : entry.isFile() && entry.name === name))
        .map((entry) => ({ path: `${dir}/${entry.name}`, isFile: entry.isFile() })),
    );
    const ignored = ignoredAmong(
      cwd,
      entries.map(({ path }) => path),
    );
    const seen = entries.filter(({ path }) => !ignored.has(path));
    found.push(...seen.flatMap(({ path, isFile }) => (isFile ? [path.slice('./'.length)] : [])));
    level = seen.flatMap(({ path, isFile }) => (isFile ? [] : [path])).slice(0, left);
  }
  return found;
}

/** The file that `replace` takes `path` for. Where there is none, that is the only one whose path ends so. */
export function fileToEdit(path: string, cwd: string): string {
  const direct = fileAt(path, cwd);
  if (isAbsolute(direct) || existsSync(resolve(cwd, direct))) return direct;
  const end = unmentioned(path.replaceAll('\0', ''), cwd);
  const matches = filesNamed(basename(end), cwd).filter((file) =>
    toPosix(join(cwd, file)).endsWith(end.replaceAll('\\', '/')),
  );
  return (matches.length === 1 && matches[0]) || direct;
}
