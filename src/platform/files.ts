import {
  chmodSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, InputError, isMissing } from './errors.js';
import { decode, grouped } from './text.js';

/** A file or folder changed this recently could change again without its time moving, so nothing is cached against it. */
export const RACY_MS = 2000;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error) || codeOf(error) === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

/** Runs a file operation; a missing path gives undefined. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function namesIn(dir: string): string[] {
  return unlessMissing(() => readdirSync(dir)) ?? [];
}

/** A person's file as text, or undefined when there is none. One past `maxBytes` is refused unread. */
export function readText(path: string, maxBytes: number, label: string = path): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new InputError(`${label}: is not a file`);
  if (stats.size > maxBytes) {
    throw new InputError(`${label}: is ${grouped(stats.size)} bytes; the limit is ${grouped(maxBytes)}`);
  }
  return unlessMissing(() => decode(readFileSync(path)));
}

export function withFile<T>(path: string, flags: string | number, use: (fd: number) => T): T {
  const fd = openSync(path, flags);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Up to `length` bytes from `offset`. */
export function readSlice(path: string, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(
    0,
    withFile(path, 'r', (fd) => readSync(fd, buffer, 0, length, offset)),
  );
}

/** Runs `write`, making the folder of `path` if it is missing. Git may remove it again meanwhile, hence the retries. */
export function inFolder<T>(path: string, write: () => T): T {
  for (let attempt = 0; ; attempt++) {
    try {
      if (attempt > 0) mkdirSync(dirname(path), { recursive: true });
      return write();
    } catch (error) {
      if (codeOf(error) !== 'ENOENT' || attempt === 4) throw error;
    }
  }
}

/** Has `fill` write a temporary file that then takes the place of `path`, so readers see all of it or none. */
export function replaceFile(path: string, fill: (temporary: string) => void): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    inFolder(path, () => {
      // The name is easy to guess, and a link that had it would be written through.
      rmSync(temporary, { force: true });
      fill(temporary);
      renameSync(temporary, path);
    });
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

export function writeAtomic(path: string, data: string | Buffer): void {
  replaceFile(path, (temporary) => writeFileSync(temporary, data, { mode: statOf(path)?.mode }));
}

/** Writes over the start of a file and leaves the rest: a truncating or renaming write costs a thousand times as much. */
export function overwrite(path: string, text: string): void {
  inFolder(path, () => withFile(path, constants.O_WRONLY | constants.O_CREAT, (fd) => writeSync(fd, text, 0)));
}

/** Leaves `copy` no wider permissions than `source` has, creating it empty if need be. Call it before writing the copy. */
export function keepAsPrivate(source: string, copy: string): void {
  try {
    const allowed = (statSync(source).mode & 0o666) | 0o600;
    overwrite(copy, '');
    chmodSync(copy, statSync(copy).mode & allowed);
  } catch {
    // A copy that cannot be made is for its writer to deal with, and some file systems have no modes.
  }
}

/** Removes the entries of a folder that have not been written for `ageMs`. */
export function removeOlder(dir: string, ageMs: number): void {
  for (const path of namesIn(dir).map((name) => join(dir, name))) {
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > ageMs) rmSync(path, { recursive: true, force: true });
  }
}

/** Keeps the UTF-8 byte-order mark that a file had `before`. */
export function encodedLike(before: Buffer | undefined, text: string): Buffer {
  return Buffer.from(before?.toString('utf8', 0, 3) === '\ufeff' ? `\ufeff${text}` : text);
}

/** Blocks the thread; the hook is synchronous throughout. */
export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
