import { constants, existsSync, readFileSync, writeSync } from 'node:fs';
import { version } from '../../package.json';
import { inFolder, withFile } from './files.js';

/**
 * Small local state, rewritten in place because a truncating or renaming write costs a thousand times as much.
 * The file is the line `<version> <JSON>` twice, followed by whatever a longer, older value left behind.
 * A torn or damaged file's lines differ. Comparing them is native work, where a checksum would wake V8's optimiser.
 */
const PREFIX = `${version} `;

/** Undefined when the file is missing, torn, corrupt or another release's. */
export function readState<T>(path: string): T | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const text = readFileSync(path, 'utf8');
    const line = text.slice(0, text.indexOf('\n') + 1);
    const whole = line.startsWith(PREFIX) && line === text.slice(line.length, 2 * line.length);
    return whole ? (JSON.parse(line.slice(PREFIX.length)) as T) : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(path: string, value: unknown): void {
  const text = `${PREFIX}${JSON.stringify(value)}\n`.repeat(2);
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
