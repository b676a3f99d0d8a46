import { fnv } from '../../platform/fnv.js';

export const MARK_CHARS = 4;

export const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';

/** 24 bits that stand for a line, whatever its indentation. */
export function markOfLine(line: string): string {
  const bits = fnv(line.trim());
  return [26, 20, 14, 8].map((shift) => DIGITS[((bits ^ (bits << 24)) >>> shift) & 63]).join('');
}
