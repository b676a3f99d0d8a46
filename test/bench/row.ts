/** One measured figure. It is a miss unless `value` is at most `target`. */
export interface Row {
  name: string;
  value: number;
  target: number;
  note?: string;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const isMet = ({ value, target }: Row) => value <= target;

export function table(title: string, rows: readonly Row[], digits: number): string {
  const line = (name: string, value: string, target: string, rest = '') =>
    `${name.padEnd(28)}${value.padStart(8)}${target.padStart(8)}  ${rest}`.trimEnd();
  const body = rows.map((row) =>
    line(row.name, row.value.toFixed(digits), `${row.target}`, `${isMet(row) ? 'ok  ' : 'MISS'}  ${row.note ?? ''}`),
  );
  return ['', line(title, 'median', 'target'), ...body].join('\n');
}
