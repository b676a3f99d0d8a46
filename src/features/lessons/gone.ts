/** Finds the globs of lessons that no file matches any more. */
import { join } from 'node:path';
import type { Scope } from '../../analysis/scope/compile.js';
import { ownedAmong } from '../../analysis/scope/match.js';
import { gitLines } from '../../platform/git.js';
import { entriesOf } from '../../platform/glob.js';
import { lazy } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { isExclusion, plainStart, scopeOf } from './paths.js';
import type { Lesson } from './written.js';

/** For all the globs of one question. Past it a glob is taken to match, since nobody knows. */
const MOST_ENTRIES = 200_000;
const UNSEARCHED = new Set(['.git', 'node_modules']);

/** By the lesson's id. Ignored files count, as do those that a sparse checkout leaves out. */
export function gonePaths({ root }: Project, lessons: readonly Pick<Lesson, 'id' | 'paths'>[]): Map<string, string[]> {
  const sparse = lazy(() =>
    gitLines(root, ['ls-files', '-t', '-z']).flatMap((line) => (line.startsWith('S ') ? line.slice(2) : [])),
  );
  let left = MOST_ENTRIES;

  /** Goes down from the root, so it follows no link and never leaves the project. */
  function isOnDisk(scope: Scope, start: readonly string[], dir: string = '', depth: number = 0): boolean {
    const entries = entriesOf(join(root, dir)).filter(
      ({ name }) => name.normalize() === (start[depth] ?? name.normalize()),
    );
    left -= entries.length;
    const files = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => dir + name);
    if (left < 0 || ownedAmong(scope, files).length > 0) return true;
    return entries
      .filter((entry) => entry.isDirectory() && (depth < start.length || !UNSEARCHED.has(entry.name)))
      .some(({ name }) => isOnDisk(scope, start, `${dir}${name}/`, depth + 1));
  }

  function isGone(id: string, glob: string, all: readonly string[]): boolean {
    const scope = scopeOf(id, [glob, ...all.filter(isExclusion)]);
    if (!scope) return true;
    return !isOnDisk(scope, plainStart(glob).split('/').filter(Boolean)) && ownedAmong(scope, sparse()).length === 0;
  }

  const found = lessons.map(({ id, paths = [] }) => {
    return [id, paths.filter((glob) => !isExclusion(glob) && isGone(id, glob, paths))] as const;
  });
  return new Map(found.filter(([, globs]) => globs.length > 0));
}
