import { readFileSync } from 'node:fs';
import type { LedgerEvent } from '../../events/types.js';
import { isMissing } from '../../platform/errors.js';
import { readSlice, unlessMissing } from '../../platform/files.js';
import { chunksOf, LineSplitter } from '../../platform/lines.js';
import { type DamagedLine, decodeLine, type EventLine, MAX_LINE_BYTES } from './line.js';
import { decompress, isPack, MAX_PACK_BYTES } from './pack-file.js';

export type Visit = (line: EventLine | DamagedLine, number: number) => void;

const UNREADABLE_PACK = `not gzip, cut short, or over ${MAX_PACK_BYTES >> 20} MB when unpacked`;

/** The lines of a segment or a pack called `name`, as bytes. An unreadable pack has none. */
export function unpacked(name: string, bytes: Buffer): Buffer {
  return isPack(name) ? (decompress(bytes) ?? Buffer.alloc(0)) : bytes;
}

/** The same for a file. A missing one is empty. */
export function bytesIn(path: string): Buffer {
  return unlessMissing(() => unpacked(path, readFileSync(path))) ?? Buffer.alloc(0);
}

/** Passes each line in `bytes`, the content of a segment or a pack called `name`, to `visit`. */
export function scanBytes(name: string, bytes: Buffer, visit: Visit): void {
  const text = (isPack(name) ? decompress(bytes) : bytes)?.toString();
  if (text === undefined) visit({ kind: 'garbled', detail: UNREADABLE_PACK }, 1);
  text?.split('\n').forEach((raw, at) => {
    const line = decodeLine(raw.length > MAX_LINE_BYTES ? null : raw);
    if (line) visit(line, at + 1);
  });
}

/**
 * Passes each line from byte `offset` to `visit`, with its number counted from there. Gives the offset to go on
 * from, which leaves out an unfinished last line since its writer may still be at work. A missing file is empty,
 * and a pack is always read whole.
 */
export function scanSegment(path: string, offset: number, visit: Visit): number {
  if (isPack(path)) {
    const bytes = unlessMissing(() => readFileSync(path));
    if (bytes) scanBytes(path, bytes, visit);
    return 0;
  }
  const splitter = new LineSplitter(MAX_LINE_BYTES);
  let number = 0;
  let end = offset;
  try {
    for (const chunk of chunksOf(path, offset)) {
      end += chunk.length;
      for (const raw of splitter.push(chunk)) {
        const line = decodeLine(raw);
        number++;
        if (line) visit(line, number);
      }
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const last = decodeLine(splitter.rest());
  if (last) visit(last, number + 1);
  return last?.kind === 'event' ? end : offset + splitter.consumed;
}

/** The lines that hold an event, all at once: of the file at `path`, or of `bytes` from git. */
export function eventLinesIn(path: string, bytes?: Buffer): EventLine[] {
  const lines: EventLine[] = [];
  const visit: Visit = (line) => line.kind === 'event' && lines.push(line);
  if (bytes) scanBytes(path, bytes, visit);
  else scanSegment(path, 0, visit);
  return lines;
}

export function eventsIn(path: string, bytes?: Buffer): LedgerEvent[] {
  return eventLinesIn(path, bytes).map(({ event }) => event);
}

/** The time of a file's first event, or '' if there is none. */
export function startOf(path: string): string {
  const bytes = unlessMissing(() => readSlice(path, 0, 1024));
  const start = bytes && isPack(path) ? decompress(bytes, true) : bytes;
  return /"at":\s*"([^"]+)"/.exec(start?.toString() ?? '')?.[1] ?? '';
}
