/**
 * Finds lines again after a formatter. With spacing and the punctuation that formatters change taken out, a file is the
 * same run of characters however it is wrapped. A line's print is its length in that run, and a hash.
 */
import { groupBy } from '../../platform/lists.js';
import { DIGITS } from './line-marks.js';

/** `()` and `||` stay, since they are never layout. */
const LAYOUT = /[\s'"`;,\\]+|\((?!\))|(?<!\()\)|(?<!\|)\|(?!\|)/g;
const HASH_BITS = 20;
/** A longer line is found only whole. */
const MAX_LENGTH = 1023;
const BASE = 0x01000193;
const SHIFTS = [24, 18, 12, 6, 0];
/** A line with more copies than this, such as a closing bracket, starts no match. */
export const MOST_COPIES = 50;

const pack = (length: number, hash: number): number =>
  (Math.min(length, MAX_LENGTH) << HASH_BITS) | (Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> (32 - HASH_BITS));

export const lengthOf = (print: number): number => print >>> HASH_BITS;

export function printOf(line: string): number {
  const bare = line.replace(LAYOUT, '');
  const text = bare || line.trim();
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return pack(bare.length, hash);
}

export function encodePrints(prints: readonly number[]): string {
  return prints.map((print) => SHIFTS.map((shift) => DIGITS[(print >>> shift) & 63]).join('')).join('');
}

export function decodePrints(text: string): number[] {
  const prints = text.match(/.{5}/g) ?? [];
  return prints.map((digits) => [...digits].reduce((print, digit) => (print << 6) | DIGITS.indexOf(digit), 0));
}

/** The earlier lines `from` up to `to` are the characters `start` up to `end` of the run. */
export interface Match {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** A file's lines as one run of characters. */
export class Run {
  /** Where each line starts, and last where the run ends. */
  readonly starts: number[] = [0];
  readonly length: number;
  /** Of each prefix, so that any stretch is hashed in constant time. */
  private readonly hashes: Int32Array;
  private readonly powers: number[] = [1];
  private readonly byLength = new Map<number, Map<number, number[]>>();

  constructor(lines: readonly string[]) {
    const bare = lines.map((line) => line.replace(LAYOUT, ''));
    for (const line of bare) this.starts.push((this.starts.at(-1) ?? 0) + line.length);
    const text = bare.join('');
    this.length = text.length;
    this.hashes = new Int32Array(text.length + 1);
    for (let at = 0; at < text.length; at++)
      this.hashes[at + 1] = Math.imul(this.hashes[at] ?? 0, BASE) + text.charCodeAt(at);
    while (this.powers.length <= Math.min(MAX_LENGTH, text.length))
      this.powers.push(Math.imul(this.powers.at(-1) ?? 1, BASE));
  }

  /** Every longest stretch of `prints` in the run, the longest first. One of its `anchors` has to start a line. */
  matches(prints: readonly number[], anchors: Iterable<number> = prints.keys()): Match[] {
    const offsets = [0];
    for (const print of prints) offsets.push((offsets.at(-1) ?? 0) + lengthOf(print));
    const found: Match[] = [];
    const reached = new Map<number, number>();
    for (const anchor of anchors) {
      const places = this.linesStarting(prints[anchor] ?? 0);
      for (const place of places.length > MOST_COPIES ? [] : places) {
        const shift = place - (offsets[anchor] ?? 0);
        if ((reached.get(shift) ?? 0) > anchor) continue;
        const placeOf = (line: number): number => (offsets[line] ?? 0) + shift;
        const isThere = (line: number): boolean => this.holds(prints[line], placeOf(line));
        let [from, to] = [anchor, anchor + 1];
        while (isThere(from - 1)) from--;
        while (isThere(to)) to++;
        reached.set(shift, to);
        found.push({ from, to, start: placeOf(from), end: placeOf(to) });
      }
    }
    return found.sort((a, b) => b.end - b.start - (a.end - a.start));
  }

  /** A line's share of something that has an entry for each character. */
  along(chars: Int32Array, line: number): Int32Array {
    return chars.subarray(this.starts[line], this.starts[line + 1]);
  }

  private printAt(start: number, length: number): number {
    const before = Math.imul(this.hashes[start] ?? 0, this.powers[length] ?? 0);
    return pack(length, ((this.hashes[start + length] ?? 0) - before) | 0);
  }

  private holds(print: number | undefined, start: number): boolean {
    if (print === undefined) return false;
    const length = lengthOf(print);
    return length === 0 || (start >= 0 && start + length <= this.length && this.printAt(start, length) === print);
  }

  private linesStarting(print: number): number[] {
    const length = lengthOf(print);
    if (length === 0) return [];
    let places = this.byLength.get(length);
    if (!places) {
      const starts = this.starts.filter((start, at) => start !== this.starts[at + 1] && start + length <= this.length);
      places = groupBy(starts, (start) => this.printAt(start, length));
      this.byLength.set(length, places);
    }
    return places.get(print) ?? [];
  }
}
