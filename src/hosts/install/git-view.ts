/** What git makes of a path. Git knows a file only by where it really is, so links on the way are resolved first. */
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { git, gitLines, ignoredAmong, isTracked } from '../../platform/git.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { findRepository } from '../../platform/repository.js';

export interface GitPlace {
  /** The top of the work tree, which may be the main checkout's. */
  top: string;
  /** From `top`. */
  name: string;
}

export interface IgnoreRule {
  /** The file that holds the rule: from the top of the work tree, or absolute. */
  source: string;
  line: number;
  pattern: string;
}

export const isWithin = (dir: string, path: string): boolean => path === dir || path.startsWith(dir + sep);

/** Undefined for a path in none of this clone's work trees, and for git's own files. */
export function placeOf({ repository }: Project, path: string): GitPlace | undefined {
  if (!repository) return undefined;
  const [real, commonDir] = [realPath(path), realPath(repository.commonDir)];
  const holder = findRepository(dirname(real));
  const top = realPath(holder && realPath(holder.commonDir) === commonDir ? holder.top : repository.top);
  const name = toPosix(relative(top, real));
  return isWithin(top, real) && !isWithin(commonDir, real) && !/(^|\/)\.git(\/|$)/i.test(name)
    ? { top, name }
    : undefined;
}

export const tracks = ({ top, name }: GitPlace): boolean => isTracked(top, name || '.');

export const ignores = ({ top, name }: GitPlace): boolean => ignoredAmong(top, [name]).length > 0;

/** The rule that decides each of `names`, where one does. It ignores the path unless it starts with `!`. */
export function decidingRules(cwd: string, names: readonly string[]): Map<string, IgnoreRule> {
  const input = names.map((name) => `./${name}\0`).join('');
  const fields = (git(cwd, ['check-ignore', '-v', '-z', '--no-index', '--stdin'], input) ?? '').split('\0');
  const rules = new Map<string, IgnoreRule>();
  for (let at = 0; at + 4 < fields.length; at += 4) {
    const [source = '', line, pattern = '', name = ''] = fields.slice(at, at + 4);
    rules.set(name.slice(2), { source, line: Number(line), pattern });
  }
  return rules;
}

/** Whether `info/exclude` can hide a file. A `!` rule in a `.gitignore` outranks it, and a submodule has its own. */
export function canHide(place: GitPlace): boolean {
  const { top, name } = place;
  if (tracks(place) || findRepository(dirname(join(top, name)))?.top !== top) return false;
  const rule = decidingRules(top, [name]).get(name);
  return !(rule?.pattern.startsWith('!') && /^([^/].*\/)?\.gitignore$/.test(rule.source));
}

export function isSparse(top: string): boolean {
  const repository = findRepository(top);
  return repository !== undefined && existsSync(join(repository.gitDir, 'info', 'sparse-checkout'));
}

/** Whether git tracks something at or below the place that a sparse checkout has left out. */
export function isLeftOut({ top, name }: GitPlace): boolean {
  if (!isSparse(top)) return false;
  return gitLines(top, ['--literal-pathspecs', 'ls-files', '-t', '-z', '--', name]).some(
    (entry) => entry.startsWith('S ') && !existsSync(join(top, entry.slice(2))),
  );
}
