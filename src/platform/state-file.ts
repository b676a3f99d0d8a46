/**
 * Local state that is not a cache, so every release reads it. A file is the line `0.1.0 <JSON>` twice, followed by
 * whatever a longer, older value left behind. The lines of a torn or damaged file differ.
 */
import { existsSync, readFileSync } from 'node:fs';
import { overwrite } from './files.js';
import { isObject, type JsonObject } from './json.js';

/** Names the layout, which began with that version. */
const PREFIX = '0.1.0 ';

/** Undefined when the file is missing, torn or damaged, or when `hasShape` rejects what it holds. */
export function readState<T>(path: string, hasShape: (value: JsonObject) => boolean): T | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const text = readFileSync(path, 'utf8');
    const line = text.slice(0, text.indexOf('\n') + 1);
    const isWhole = line.startsWith(PREFIX) && line === text.slice(line.length, 2 * line.length);
    const value: unknown = isWhole && JSON.parse(line.slice(PREFIX.length));
    return isObject(value) && hasShape(value) ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(path: string, value: object): void {
  overwrite(path, `${PREFIX}${JSON.stringify(value)}\n`.repeat(2));
}

/** For state that a hook can do without: failing to keep it is no reason to fail. */
export function tryWriteState(path: string, value: object): void {
  try {
    writeState(path, value);
  } catch {
    // A full or read-only disk is reported by the write that matters.
  }
}
