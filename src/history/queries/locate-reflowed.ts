import { Run } from '../../features/provenance/reflow.js';
import { groupBy, sumOf } from '../../platform/lists.js';
import { MIN_MATCH_CHARS, MIN_UNRELATED_CHARS } from './locate-range.js';

/** Stands for no write. Writes are numbered in their order. */
export const NOBODY = -1;

/** Finds recorded lines in today's file however a formatter has laid them out. A match in two places counts as none. */
export class ReflowFinder {
  private readonly run: Run;
  private readonly writers: Int32Array;

  constructor(private readonly lines: readonly string[]) {
    this.run = new Run(lines);
    this.writers = new Int32Array(this.run.length).fill(NOBODY);
  }

  /** Gives `write` the text that came from a range. `related` says that it was written to this file, under any name. */
  claim(write: number, prints: readonly number[], related: boolean): void {
    const all = this.run.matches(prints);
    const twins = groupBy(all, ({ from, to }) => `${from} ${to}`);
    const taken = new Uint8Array(prints.length);
    const found = all.filter(({ from, to, start, end }) => {
      if (taken.subarray(from, to).includes(1)) return false;
      taken.fill(1, from, to);
      return twins.get(`${from} ${to}`)?.length === 1 && end - start >= MIN_MATCH_CHARS;
    });
    const isMostOfIt =
      sumOf(found, ({ from, to }) => to - from) * 2 > prints.length &&
      sumOf(found, ({ start, end }) => end - start) >= MIN_UNRELATED_CHARS;
    if (related || isMostOfIt) for (const { start, end } of found) this.writers.fill(write, start, end);
  }

  /** The write that gave a line most of its text, if writes gave it all. */
  private writerOf(line: number): number {
    const chars = this.run.along(this.writers, line);
    if (chars.length === 0 || chars.includes(NOBODY)) return NOBODY;
    const shares = [...groupBy(chars, (write) => write)];
    return shares.reduce((most, share) => (share[1].length > most[1].length ? share : most))[0];
  }

  /**
   * Each line's write, given those whose lines were found `exact`. Beside a reflowed line, one such as `);` goes with
   * the line above, and a blank one with the text around it.
   */
  completing(exact: readonly number[]): number[] {
    const all = exact.map((write, line) => Math.max(write, this.writerOf(line)));
    const { starts } = this.run;
    all.forEach((write, line) => {
      const start = starts[line] ?? 0;
      const above = all[line - 1] ?? NOBODY;
      if (write !== NOBODY || start !== starts[line + 1]) return;
      const isBesideReflowed = above !== exact[line - 1] || all[line + 1] !== exact[line + 1];
      if (isBesideReflowed && (this.lines[line]?.trim() || this.writers[start] === above)) all[line] = above;
    });
    return all;
  }
}
