/** Builds the lists of files that programs print. Only the disk can say which files those are. */
import type { Arg, Listed } from '../model.js';
import { resolve } from '../paths.js';
import { globSource, patternOf } from '../regex.js';
import { literal } from '../scope.js';
import type { FileTest, Selection } from '../types.js';

export const ALWAYS: FileTest = { kind: 'all', tests: [] };
const NEVER: FileTest = { kind: 'any', tests: [] };

export const not = (test: FileTest): FileTest => ({ kind: 'not', test });

/** The current folder, for a program that prints what is in it without a leading `./`. */
export const HERE: Arg = { ...literal('.'), value: '' };

export function matching(kind: 'name' | 'path', source: string): FileTest {
  const pattern = patternOf(source);
  return pattern ? { kind, pattern } : NEVER;
}

/** What each argument names, or with a `search` what is found from there. Unknown arguments give nothing. */
export function listed(args: readonly Arg[], dir: string | undefined, search?: Omit<Selection, 'start'>): Listed[] {
  return args.flatMap((arg): Listed[] => {
    const path = resolve(dir, arg);
    if (path === undefined) return narrowed(arg.found ?? [], search?.filters ?? []);
    return [{ path, ...(arg.glob && { glob: true }), ...(search && { selection: { ...search, start: arg.value } }) }];
  });
}

export function narrowed(files: readonly Listed[], filters: readonly FileTest[]): Listed[] {
  if (filters.length === 0) return [...files];
  return files.map(({ selection, ...file }) => ({
    ...file,
    selection: {
      ...(selection ?? { start: file.path, maxDepth: 0 }),
      filters: [...(selection?.filters ?? []), ...filters],
    },
  }));
}

/** For a glob that the program expands itself: the folder before its first wildcard, and a test of what lies below. */
export function splitGlob(glob: string, style: 'plain' | 'nested'): { start: Arg; test: FileTest } {
  const folder = /^[^*?{]*\//.exec(glob)?.[0];
  return { start: folder ? literal(folder) : HERE, test: matching('path', `^${globSource(glob, style)}$`) };
}
