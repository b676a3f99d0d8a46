import { styleText } from 'node:util';
import { oneLine } from './text.js';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export function paint(style: Style, text: string): string {
  const coloured = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return coloured ? styleText(style, text) : text;
}

/** Text from the ledger or a file must have been through `oneLine` first. */
export function print(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

/** JSON leaves some characters bare that a terminal acts on. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f]/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );
}

export function printJson(value: unknown): void {
  print(toJson(value, 2));
}

/** For output of any length: waits whenever the reader is behind. */
export async function printAll(lines: Iterable<string>): Promise<void> {
  let held = '';
  for (const line of lines) {
    held += `${line}\n`;
    if (held.length < 32 * 1024) continue;
    await new Promise((resolve) => process.stdout.write(held, resolve));
    held = '';
  }
  process.stdout.write(held);
}

export function warn(message: string): void {
  process.stderr.write(`orch: ${message.split('\n').map(oneLine).join('\n  ')}\n`);
}

/** Labels and values, aligned. */
export function printFields(rows: readonly (readonly [string, string])[]): void {
  const width = Math.max(...rows.map(([label]) => label.length));
  print(...rows.map(([label, value]) => `${paint('dim', oneLine(label).padEnd(width))}  ${oneLine(value)}`));
}

/** Shows a terminal what is going on while `work` runs, and wipes that afterwards. */
export function working<T>(label: string, work: () => T): T {
  const shown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  if (shown) process.stderr.write(`${label}…`);
  try {
    return work();
  } finally {
    if (shown) process.stderr.write(`\r${' '.repeat(label.length + 1)}\r`);
  }
}

export const percent = (share: number | null): string => (share === null ? '-' : `${Math.round(share * 100)}%`);

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}
