/** Reads a transcript's bytes, whether they are plain, in gzip or in Zstandard. */
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { codeOf } from '../../platform/errors.js';

const GZIP_CHUNK_BYTES = 64 * 1024;
/** Four bytes of Zstandard can stand for 128 KB, so this many unpack to at most 32 MB. */
const ZSTD_SLICE_BYTES = 1024;

export class DamagedArchive extends Error {}

async function* gunzipped(raw: Readable): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(raw, createGunzip({ chunkSize: GZIP_CHUNK_BYTES }), () => {});
  } catch (error) {
    throw codeOf(error)?.startsWith('Z_') ? new DamagedArchive() : error;
  }
}

/** Node has Zstandard itself only from 22.15. */
async function* unzstded(raw: Readable): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  const decoder = new Decompress((block) => blocks.push(Buffer.from(block)));
  function* feed(bytes: Uint8Array, isLast: boolean): Generator<Buffer> {
    try {
      decoder.push(bytes, isLast);
    } catch {
      throw new DamagedArchive();
    } finally {
      yield* blocks.splice(0);
    }
  }
  for await (const chunk of raw as AsyncIterable<Buffer>)
    for (let at = 0; at < chunk.length; at += ZSTD_SLICE_BYTES)
      yield* feed(chunk.subarray(at, at + ZSTD_SLICE_BYTES), false);
  yield* feed(new Uint8Array(), true);
}

/** `magic` is the file's first four bytes. Throws `DamagedArchive` after all that could be read. */
export function unpack(raw: Readable, magic: Buffer): AsyncIterable<Buffer> {
  const hex = magic.toString('hex');
  if (hex.startsWith('1f8b')) return gunzipped(raw);
  return hex === '28b52ffd' ? unzstded(raw) : raw;
}
