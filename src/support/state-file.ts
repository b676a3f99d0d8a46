import { constants, existsSync, readFileSync, writeSync } from 'node:fs';
import { version } from '../../package.json';
import { inFolder, withFile } from './files.js';
import { fnv } from './fnv.js';

/**
 * Small local state, rewritten in place because a truncating or renaming write costs a thousand times as much.
 * The file is `<checksum> <JSON>\n`, followed by whatever a longer, older value left behind.
 * The checksum covers the package's version, so another release's state reads as absent.
 */
const SEED = fnv(version);

/** Undefined when the file is missing, torn, corrupt or another release's. */
export function readState<T>(path: string): T | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const text = readFileSync(path, 'utf8');
    const space = text.indexOf(' ');
    const json = text.slice(space + 1, text.indexOf('\n'));
    return Number(text.slice(0, space)) === fnv(json, SEED) ? (JSON.parse(json) as T) : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(path: string, value: unknown): void {
  const json = JSON.stringify(value);
  const text = `${fnv(json, SEED)} ${json}\n`;
  inFolder(path, () => withFile(path, constants.O_WRONLY | constants.O_CREAT, (fd) => writeSync(fd, text, 0)));
}

/** For state that can be worked out again: failing to keep it is no reason to fail. */
export function tryWriteState(path: string, value: unknown): void {
  try {
    writeState(path, value);
  } catch {
    // A full or read-only disk is reported by the write that matters.
  }
}
