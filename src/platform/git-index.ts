/** What git's index tells without starting git. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, statOf } from './files.js';
import { temporaryIndex } from './git-environment.js';
import { realPath } from './real-path.js';
import type { Repository } from './repository.js';

const MAX_SEARCHED_BYTES = 4 * 1024 * 1024;
/** Version 3 may put more flags before a name, and version 4 compresses names. */
const PLAIN_HEADER = Buffer.from('DIRC\0\0\0\x02');

const ownIndex = ({ gitDir }: Repository): string => join(gitDir, 'index');

/** A split index leaves most entries in one of these. */
function sharedIndexes({ gitDir }: Repository): string[] {
  return namesIn(gitDir).flatMap((name) => (name.startsWith('sharedindex.') ? join(gitDir, name) : []));
}

const sizeOf = (path: string): number => statOf(path)?.size ?? 0;
const isLocked = (index: string): boolean => existsSync(`${index}.lock`);

function stampOf(index: string): string {
  const stats = statOf(index);
  return stats ? `${stats.ino} ${stats.mtimeMs} ${stats.size}` : 'no index';
}

/** Changes whenever git writes its index, or a temporary one that stands in for it. Undefined while git is at work on one. */
export function indexStamp(repository: Repository | undefined): string | undefined {
  if (!repository) return 'no git';
  const [own, temporary] = [ownIndex(repository), temporaryIndex(repository)];
  if (!temporary) return isLocked(own) ? undefined : stampOf(own);
  // `git commit` holds the lock on the real index while it waits for its hook.
  const isHeldForUs = temporary.endsWith('.lock') && dirname(temporary) === realPath(repository.gitDir);
  return isLocked(temporary) || (isLocked(own) && !isHeldForUs) ? undefined : `${stampOf(own)} ${stampOf(temporary)}`;
}

/** It grows with the number of files that git must look at. */
export function indexBytes(repository: Repository): number {
  return Math.max(...[ownIndex(repository), ...sharedIndexes(repository)].map(sizeOf));
}

/** Undefined when the file is too large to search, or does not spell every name out. */
function search(index: string, path: string): boolean | undefined {
  const size = sizeOf(index);
  if (size === 0) return false;
  if (size > MAX_SEARCHED_BYTES) return undefined;
  // An entry ends in two bytes of flags, which hold the name's length, the name and a zero byte.
  const [bytes, name] = [readFileSync(index), Buffer.from(path)];
  if (bytes.includes(Buffer.concat([Buffer.of(name.length >> 8, name.length), name, Buffer.of(0)]))) return true;
  return PLAIN_HEADER.equals(bytes.subarray(0, PLAIN_HEADER.length)) ? false : undefined;
}

/** True proves that git tracks `path`, from the top of the work tree. False proves nothing. */
export function isInIndex(repository: Repository, path: string): boolean {
  const temporary = temporaryIndex(repository);
  return !!search(ownIndex(repository), path) || (!!temporary && !!search(temporary, path));
}

/** Whether git tracks `path`, from the top of the work tree. Undefined when only git can say. */
export function lookUpInIndex(repository: Repository, path: string): boolean | undefined {
  const found = search(ownIndex(repository), path);
  return found === false && (temporaryIndex(repository) || sharedIndexes(repository).length > 0) ? undefined : found;
}
