/** A pack is whole segments, one after another, in gzip. So `zcat` gives plain events, and each chain starts anew. */
import { shortHash } from '../../platform/sha256.js';

export const PACKS = 'packs';
/** A pack takes no further segment once it holds this much. */
export const FULL_PACK_BYTES = 8 * 1024 * 1024;
/** No pack of `orch` unpacks to more, so one that does is refused. */
export const MAX_PACK_BYTES = 32 * 1024 * 1024;

/** Loaded on first use, since few hooks read a pack. */
const zlib = (): typeof import('node:zlib') => process.getBuiltinModule('node:zlib');

export const isPack = (path: string): boolean => path.endsWith('.jsonl.gz');

/** Named by its bytes, so two clones that pack either make the same file or different names, and git merges both. */
export function packName(day: string, bytes: Buffer): string {
  return `${PACKS}/${day}-${shortHash(bytes.toString('base64'))}.jsonl.gz`;
}

/** The month of a segment or a pack, by its name. A pack holds segments of one month. */
export function monthOf(name: string): string | undefined {
  return /(?:^|\/)(\d{4}-\d\d)[/-][^/]+$/.exec(name)?.[1];
}

export function compress(text: string | Buffer): Buffer {
  return zlib().gzipSync(text, { level: 9 });
}

/** Undefined for damaged bytes, and past `MAX_PACK_BYTES`. With `isStart`, they may be just the start of a pack. */
export function decompress(bytes: Buffer, isStart: boolean = false): Buffer | undefined {
  const { gunzipSync, constants } = zlib();
  try {
    return gunzipSync(bytes, {
      maxOutputLength: MAX_PACK_BYTES,
      finishFlush: isStart ? constants.Z_SYNC_FLUSH : constants.Z_FINISH,
    });
  } catch {
    return undefined;
  }
}
