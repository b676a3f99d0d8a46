import type { LineRange } from '../../events/values.js';
import { MARK_CHARS, markOfLine } from '../../features/provenance/line-marks.js';
import { MOST_COPIES } from '../../features/provenance/reflow.js';
import { groupBy, sumOf } from '../../platform/lists.js';
import { shortHash } from '../../platform/sha256.js';

/** The fewest word characters for a partial match to count. */
export const MIN_MATCH_CHARS = 8;
/** The fewest that must match if the range was written to an unrelated file. */
export const MIN_UNRELATED_CHARS = 40;
/** Lines hashed in search of one range that has no marks. */
const MOST_HASHED_LINES = 2_000_000;

interface Stretch {
  /** Indexes into the range and into the file. */
  from: number;
  at: number;
  length: number;
}

/** Finds recorded ranges in today's file. A match in two places counts as none. */
export class RangeFinder {
  private readonly marks: string[];
  private readonly places: Map<string | undefined, number[]>;

  constructor(private readonly lines: readonly string[]) {
    this.marks = lines.map(markOfLine);
    this.places = groupBy(lines.keys(), (index) => this.marks[index]);
  }

  /** The indexes of the lines that came from `range`. `related` says that it was written to this file, under any name. */
  find(range: LineRange, related: boolean): number[] {
    const found = range.marks ? this.surviving(range.marks, range.hash) : related ? this.whole(range) : [];
    const indexes = found.flatMap(({ at, length }) => Array.from({ length }, (_, offset) => at + offset));
    const isMostOfIt =
      indexes.length * 2 > range.end - range.start && sumOf(found, (one) => this.weight(one)) >= MIN_UNRELATED_CHARS;
    return related || isMostOfIt ? indexes : [];
  }

  private hashAt(at: number, length: number): string {
    return shortHash(this.lines.slice(at, at + length).join('\n'));
  }

  private weight({ at, length }: Stretch): number {
    return sumOf(this.lines.slice(at, at + length), (line) => line.replace(/\W/g, '').length);
  }

  private whole({ start, end, hash }: LineRange): Stretch[] {
    const length = end - start + 1;
    const last = this.lines.length - length;
    const starts =
      length * last > MOST_HASHED_LINES ? [start - 1] : Array.from({ length: Math.max(0, last + 1) }, (_, at) => at);
    const hits = starts.filter((at) => this.hashAt(at, length) === hash);
    return hits.length === 1 ? hits.map((at) => ({ from: 0, at, length })) : [];
  }

  /** Every longest stretch in which the range's marks and the file's agree. */
  private stretches(wanted: readonly string[]): Stretch[] {
    const found: Stretch[] = [];
    const reached = new Map<number, number>();
    wanted.forEach((mark, index) => {
      const places = this.places.get(mark) ?? [];
      for (const place of places.length > MOST_COPIES ? [] : places) {
        const shift = place - index;
        if ((reached.get(shift) ?? 0) > index) continue;
        let [from, to] = [index, index + 1];
        while (from > 0 && wanted[from - 1] === this.marks[from - 1 + shift]) from--;
        while (to < wanted.length && wanted[to] === this.marks[to + shift]) to++;
        reached.set(shift, to);
        found.push({ from, at: from + shift, length: to - from });
      }
    });
    return found.sort((a, b) => b.length - a.length);
  }

  private surviving(joined: string, hash: string): Stretch[] {
    const wanted = Array.from({ length: joined.length / MARK_CHARS }, (_, at) =>
      joined.slice(at * MARK_CHARS, (at + 1) * MARK_CHARS),
    );
    const all = this.stretches(wanted);
    const twins = groupBy(all, ({ from, length }) => `${from} ${length}`);
    const taken = new Array<boolean>(wanted.length).fill(false);
    return all.filter((stretch) => {
      const { from, at, length } = stretch;
      if (taken.slice(from, from + length).some(Boolean)) return false;
      taken.fill(true, from, from + length);
      const isExact = length === wanted.length && this.hashAt(at, length) === hash;
      return twins.get(`${from} ${length}`)?.length === 1 && (isExact || this.weight(stretch) >= MIN_MATCH_CHARS);
    });
  }
}
