import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from './files.js';
import type { Repository } from './repository.js';

const MAX_SEARCHED_BYTES = 4 * 1024 * 1024;

/** Changes whenever git writes its index. Undefined while git is at work on it. */
export function indexStamp(repository: Repository | undefined): string | undefined {
  if (!repository) return 'no git';
  const index = join(repository.gitDir, 'index');
  if (existsSync(`${index}.lock`)) return undefined;
  const stats = statOf(index);
  return stats ? `${stats.ino} ${stats.mtimeMs} ${stats.size}` : 'no index';
}

/**
 * True proves that git tracks `path` (from the top of the work tree), without starting git. False proves nothing:
 * the index may be split, compressed or too large to search.
 */
export function isInIndex(repository: Repository, path: string): boolean {
  const index = join(repository.gitDir, 'index');
  const size = statOf(index)?.size ?? 0;
  if (size === 0 || size > MAX_SEARCHED_BYTES) return false;
  // An entry ends in two bytes of flags, which hold the name's length, the name and a zero byte.
  const name = Buffer.from(path);
  return readFileSync(index).includes(Buffer.concat([Buffer.of(name.length >> 8, name.length), name, Buffer.of(0)]));
}
