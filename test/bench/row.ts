/** One measured figure. It is a miss unless `value` is at most `target`. Without a target it is only for comparison. */
export interface Row {
  name: string;
  value: number;
  target?: number;
  note?: string;
}

export interface Table {
  title: string;
  digits: number;
  rows: Row[];
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median of the ratios of times that were taken side by side. */
export function ratioOf(times: readonly number[], against: readonly number[]): { value: number; note: string } {
  const ms = (values: readonly number[]) => `${median(values).toFixed(median(values) < 1000 ? 1 : 0)} ms`;
  return { value: median(times.map((time, at) => time / against[at])), note: `${ms(times)} against ${ms(against)}` };
}

/** Runs each of `runs` once, starting from another in each round, so that none always meets the same load. */
export function inTurn<T>(round: number, runs: readonly (() => T)[]): T[] {
  const results: T[] = [];
  for (const step of runs.keys()) results[(round + step) % runs.length] = runs[(round + step) % runs.length]();
  return results;
}

export const isMet = ({ value, target }: Row) => target === undefined || value <= target;

export function format({ title, digits, rows }: Table): string {
  const line = (name: string, value: string, target: string, rest = '') =>
    `${name.padEnd(56)}${value.padStart(8)}${target.padStart(8)}  ${rest}`.trimEnd();
  const verdict = (row: Row) => (row.target === undefined ? '    ' : isMet(row) ? 'ok  ' : 'MISS');
  const body = rows.map((row) =>
    line(`  ${row.name}`, row.value.toFixed(digits), `${row.target ?? ''}`, `${verdict(row)}  ${row.note ?? ''}`),
  );
  return ['', line(title, 'figure', 'target'), ...body].join('\n');
}
