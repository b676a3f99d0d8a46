import type { Content } from '../../engine/workspace/workspace.js';
import type { LineRange } from '../../events/values.js';
import { shortHash } from '../../platform/sha256.js';
import { markOfLine } from './line-marks.js';
import { lengthOf, printOf, Run } from './reflow.js';

export const MAX_LINES = 20_000;
const MAX_RANGES = 30;
const MAX_MARKED_LINES = 1000;
/** From a write's first changed line to its last. Past it, a line that was wrapped or joined counts as written. */
const MAX_REFLOWED_LINES = 5000;

/** Without line ends. Undefined for a binary or very long file. */
export function linesOf(content: Content | undefined): string[] | undefined {
  if (!content?.bytes || content.bytes.includes(0)) return undefined;
  const lines = content.bytes.toString().split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.length > MAX_LINES ? undefined : lines;
}

/** A blank line or a lone bracket matches anywhere, so it does not part two written stretches. */
const isFiller = (line: string): boolean => line.trim().length < 4 && !/\w/.test(line);

/** The indexes of `prints` for which `others` has no copy left. */
function unmatched(prints: readonly number[], others: readonly number[]): number[] {
  const left = new Map<number, number>();
  for (const print of others) left.set(print, (left.get(print) ?? 0) + 1);
  return [...prints.keys()].filter((index) => {
    const print = prints[index] ?? 0;
    const copies = left.get(print) ?? 0;
    left.set(print, copies - 1);
    return copies <= 0;
  });
}

/** The indexes of the lines that are neither among the `old` nor made of them by wrapping and joining. */
function newAmong(lines: readonly string[], now: readonly number[], old: readonly number[]): number[] {
  const [fresh, gone] = [unmatched(now, old), unmatched(old, now)];
  if (fresh.length === 0 || gone.length === 0 || lines.length > MAX_REFLOWED_LINES) return fresh;
  const run = new Run(lines);
  const isOld = new Int32Array(run.length);
  for (const { start, end } of run.matches(old, gone)) isOld.fill(1, start, end);
  // A line such as `);` is all layout, and goes with the text before it.
  const isReflowed = (index: number): boolean =>
    lengthOf(now[index] ?? 0) > 0 ? !run.along(isOld, index).includes(0) : isOld[(run.starts[index] ?? 0) - 1] === 1;
  return fresh.filter((index) => !isReflowed(index));
}

/**
 * The indexes of the lines of `after` that `before`, as prints, lacked. Past the common start and end, a line is old
 * while the old text has a copy of it left: linear in time, where a true diff is not.
 */
export function newLines(before: readonly number[], after: readonly string[]): number[] {
  const now = after.map(printOf);
  const shared = Math.min(before.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shared && before[head] === now[head]) head++;
  while (tail < shared - head && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middle = <T>(all: readonly T[]): T[] => all.slice(head, all.length - tail);
  return newAmong(middle(after), middle(now), middle(before)).map((index) => head + index);
}

/** The `written` lines of `after` as stretches. Fillers that stand where they stood `before` are not among them. */
export function rangesOf(written: readonly number[], after: readonly string[], before: readonly number[]): LineRange[] {
  const stayed = (index: number): boolean =>
    before.length === after.length && before[index] === printOf(after[index] ?? '');
  const spans: { start: number; end: number }[] = [];
  for (const index of written) {
    const last = spans.at(-1);
    if (last && after.slice(last.end, index).every((line, at) => isFiller(line) && !stayed(last.end + at)))
      last.end = index + 1;
    else spans.push({ start: index + 1, end: index + 1 });
  }
  return spans.slice(0, MAX_RANGES).map((span) => {
    const lines = after.slice(span.start - 1, span.end);
    const marks = lines.length <= MAX_MARKED_LINES ? lines.map(markOfLine).join('') : undefined;
    return { ...span, hash: shortHash(lines.join('\n')), marks };
  });
}
