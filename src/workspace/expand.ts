/** Turns a shell command's write into the paths that it will touch. */
import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, parse, sep } from 'node:path';
import type { ShellWrite } from '../shell/types.js';

/** A folder with more is judged by its own name and the first of its files. */
const MAX_EXPANDED = 2000;

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}

function isFolder(path: string, follow: boolean): boolean {
  try {
    return (follow ? statSync : lstatSync)(path).isDirectory();
  } catch {
    return false;
  }
}

function matcherOf(name: string): RegExp {
  const source = name.replace(/\[[!^]?[\w.-]+\]|\*+|[?.+^${}()|[\]\\]/g, (token) => {
    if (token.length > 2 && token.startsWith('[')) return '.';
    return token.startsWith('*') ? '.*' : token === '?' ? '.' : `\\${token}`;
  });
  return new RegExp(`^${name.startsWith('.') ? '' : '(?!\\.)'}${source}$`, 's');
}

const hasGlob = (text: string): boolean => /[*?[]/.test(text);

function matches(pattern: string): string[] {
  const { root } = parse(pattern);
  let found = [root.slice(0, -1)];
  for (const name of pattern.slice(root.length).split('/')) {
    const matcher = hasGlob(name) && name.split('*').length < 8 ? matcherOf(name) : undefined;
    const namesIn = (dir: string): string[] =>
      matcher
        ? entriesOf(`${dir}${sep}`)
            .map((entry) => entry.name)
            .filter((one) => one === name || matcher.test(one))
        : [name];
    found = found.flatMap((dir) => namesIn(dir).map((one) => `${dir}${sep}${one}`)).slice(0, MAX_EXPANDED);
  }
  return found;
}

/** What lies below a folder, each as a suffix that starts with a separator. Nearer files come first. */
function below(dir: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (let folder = folders.shift(); folder !== undefined; folder = folders.shift()) {
    for (const entry of entriesOf(dir + folder))
      (entry.isDirectory() ? folders : files).push(`${folder}${sep}${entry.name}`);
    if (files.length + folders.length > MAX_EXPANDED) return [...files, ...folders].slice(0, MAX_EXPANDED);
  }
  return files;
}

function withContents(path: string, from: string): string[] {
  const inside = isFolder(from, false) ? below(from) : [];
  return inside.length > 0 ? inside.map((suffix) => path + suffix) : [path];
}

/** `absolute` makes a path absolute and leaves its `..` in place. */
export function expandWrite(
  { path, glob, recursive, sources }: ShellWrite,
  absolute: (path: string) => string,
): string[] {
  const named = glob ? matches(absolute(path)) : [absolute(path)];
  const origins = (sources ?? []).map(absolute).flatMap((source) => (hasGlob(source) ? matches(source) : [source]));
  return named
    .flatMap((target) => {
      if (origins.length === 0) return recursive ? withContents(target, target) : [target];
      const into = isFolder(target, true);
      return origins.flatMap((origin) => withContents(into ? `${target}${sep}${basename(origin)}` : target, origin));
    })
    .slice(0, MAX_EXPANDED);
}
