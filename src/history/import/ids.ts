import { encodeTime } from 'ulid';
import { sha256 } from '../../platform/sha256.js';

const BASE32 = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** Marks an id as imported. It comes right after the time. */
const MARK = '1MP0';
const HASH_CHARS = 12;

/** A ULID that is the same on every import: the time, the mark, and 60 bits of a hash. */
export function idFrom(timeMs: number, identity: string): string {
  const bytes = Buffer.from(sha256(identity), 'hex').subarray(0, HASH_CHARS);
  return encodeTime(timeMs) + MARK + Array.from(bytes, (byte) => BASE32[byte % 32]).join('');
}

export function isImported(id: string): boolean {
  return id.startsWith(MARK, 10);
}
