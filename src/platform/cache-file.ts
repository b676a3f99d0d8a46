/**
 * Values that can be worked out again. A file starts with the line `<checksum> <JSON>`. The checksum also covers the
 * build, so a value that passes it was written whole by this very code, and has the shape that this code expects.
 */
import { existsSync, readFileSync } from 'node:fs';
import { BUILD } from './build.generated.js';
import { overwrite } from './files.js';
import { sha256 } from './sha256.js';

const CHECKSUM_DIGITS = 16;

const checksumOf = (json: string): string => sha256(BUILD + json).slice(0, CHECKSUM_DIGITS);

/** Undefined when the file is missing, torn, damaged or another build's. */
export function readCache<T>(path: string): T | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const text = readFileSync(path, 'utf8');
    const json = text.slice(CHECKSUM_DIGITS + 1, text.indexOf('\n'));
    return text.startsWith(checksumOf(json)) ? (JSON.parse(json) as T) : undefined;
  } catch {
    return undefined;
  }
}

/** False when the file could not be written, which costs the next reader only time. */
export function writeCache(path: string, value: unknown): boolean {
  const json = JSON.stringify(value);
  try {
    overwrite(path, `${checksumOf(json)} ${json}\n`);
    return true;
  } catch {
    return false;
  }
}
