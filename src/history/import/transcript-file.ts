import { createReadStream } from 'node:fs';
import type { TranscriptFile } from '../../hosts/transcript.js';
import { readSlice } from '../../platform/files.js';
import { isObject, type JsonObject, parseOrUndefined } from '../../platform/json.js';
import { LineSplitter } from '../../platform/lines.js';
import { DamagedArchive, unpack } from './unpack.js';

const MAX_ROW_BYTES = 32 * 1024 * 1024;
const MAX_DOCUMENT_BYTES = 128 * 1024 * 1024;
const START_BYTES = 64 * 1024;

/** Running totals of what has been read. */
export interface Tally {
  /** Before decompression. */
  bytes: number;
  unreadable: number;
}

export const newTally = (): Tally => ({ bytes: 0, unreadable: 0 });

/** A file's bytes, unpacked if need be. A truncated archive counts as one unreadable row. */
async function* unpacked(path: string, tally: Tally): AsyncGenerator<Buffer> {
  const magic = readSlice(path, 0, 4);
  const raw = createReadStream(path);
  let counted = 0;
  try {
    for await (const chunk of unpack(raw, magic)) {
      tally.bytes += raw.bytesRead - counted;
      counted = raw.bytesRead;
      yield chunk;
    }
  } catch (error) {
    if (!(error instanceof DamagedArchive)) throw error;
    tally.unreadable++;
  } finally {
    raw.destroy();
  }
}

/** Reads until it has more than `bytes`. */
async function upTo(bytes: number, path: string, tally: Tally): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpacked(path, tally)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > bytes) break;
  }
  return Buffer.concat(chunks);
}

export async function startOf(path: string): Promise<string> {
  return (await upTo(START_BYTES - 1, path, newTally())).toString('utf8', 0, START_BYTES).trimStart();
}

export function openTranscript(path: string, tally: Tally): TranscriptFile {
  function* parsed(lines: readonly (string | null)[]): Generator<JsonObject> {
    for (const line of lines) {
      const text = line?.trim();
      if (text === '') continue;
      const row = text && parseOrUndefined(text);
      if (isObject(row)) yield row;
      else tally.unreadable++;
    }
  }
  return {
    path,
    start: () => startOf(path),
    async *rows(): AsyncGenerator<JsonObject> {
      const splitter = new LineSplitter(MAX_ROW_BYTES);
      for await (const chunk of unpacked(path, tally)) yield* parsed(splitter.push(chunk));
      yield* parsed([splitter.rest()]);
    },
    async document(): Promise<unknown> {
      const bytes = await upTo(MAX_DOCUMENT_BYTES, path, tally);
      const value = bytes.length > MAX_DOCUMENT_BYTES ? undefined : parseOrUndefined(bytes.toString().trim());
      if (value === undefined) tally.unreadable++;
      return value;
    },
    unreadable(): void {
      tally.unreadable++;
    },
  };
}
