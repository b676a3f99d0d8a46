import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { splitPath } from './typed-path.js';

const MAX_LINKS = 40;

function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/**
 * Where a write to an absolute `path` would land, whether or not it exists yet. Each `..` is taken after the links
 * before it, as the system does, and a dangling link is followed.
 */
export function realPath(path: string, budget: { links: number } = { links: MAX_LINKS }): string {
  const existing = attempt(() => realpathSync.native(path));
  if (existing) return existing;
  const { root, names } = splitPath(path);
  let current = root;
  for (const part of names) {
    const next = join(current, part);
    const stats = attempt(() => lstatSync(next, { throwIfNoEntry: false }));
    if (stats?.isSymbolicLink() && budget.links-- > 0) {
      const target = readlinkSync(next);
      current = realPath(isAbsolute(target) ? target : `${dirname(next)}${sep}${target}`, budget);
    } else current = (stats && attempt(() => realpathSync.native(next))) || next;
  }
  return current;
}
