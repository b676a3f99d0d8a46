import type { Content } from '../../engine/workspace/workspace.js';
import type { LineRange } from '../../events/values.js';
import { fnv } from '../../platform/fnv.js';
import { shortHash } from '../../platform/sha256.js';
import { markOfLine } from './line-marks.js';

const MAX_LINES = 20_000;
const MAX_RANGES = 30;
const MAX_MARKED_LINES = 1000;

/** Without line ends. Undefined for a binary or very long file. */
export function linesOf(content: Content | undefined): string[] | undefined {
  if (!content?.bytes || content.bytes.includes(0)) return undefined;
  const lines = content.bytes.toString().split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.length > MAX_LINES ? undefined : lines;
}

/** Enough of a file to tell later which lines are new, without keeping its text. */
export function fingerprintsOf(lines: readonly string[]): number[] {
  return lines.map((line) => fnv(line));
}

/** A blank line or a lone bracket matches anywhere, so it does not part two written stretches. */
const isFiller = (line: string): boolean => line.trim().length < 4 && !/\w/.test(line);

/**
 * The stretches of `after` that `before` lacked. Past the common start and end, a line is old while the old text
 * has a copy of it left: linear in time, where a true diff is not.
 */
export function writtenRanges(before: readonly number[], after: readonly string[]): LineRange[] {
  const now = fingerprintsOf(after);
  const shared = Math.min(before.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shared && before[head] === now[head]) head++;
  while (tail < shared - head && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const left = new Map<number, number>();
  for (const print of before.slice(head, before.length - tail)) left.set(print, (left.get(print) ?? 0) + 1);
  const spans: { start: number; end: number }[] = [];
  now.slice(head, now.length - tail).forEach((print, offset) => {
    const index = head + offset;
    const copies = left.get(print) ?? 0;
    left.set(print, copies - 1);
    if (copies > 0) return;
    const last = spans.at(-1);
    if (last && after.slice(last.end, index).every(isFiller)) last.end = index + 1;
    else spans.push({ start: index + 1, end: index + 1 });
  });
  return spans.slice(0, MAX_RANGES).map((span) => {
    const lines = after.slice(span.start - 1, span.end);
    const marks = lines.length <= MAX_MARKED_LINES ? lines.map(markOfLine).join('') : undefined;
    return { ...span, hash: shortHash(lines.join('\n')), marks };
  });
}
