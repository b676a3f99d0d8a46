import { clip } from '../../platform/text.js';
import { noteOverrun, TimeBudget } from '../../platform/time-budget.js';
import type { Span } from './spans.js';

/** For all patterns on one text. */
export const TEXT_LIMIT_MS = 50;
/** The same once this process has had to stop one of them, since an import or a server meets it again and again. */
const SUSPECT_LIMIT_MS = 5;
/** For all texts of one signal. */
const SIGNAL_LIMIT_MS = 250;

const MAX_CLEARED = 5000;
const MAX_CLEARED_CHARS = 500;

const stopped = new Set<string>();
/** Texts in which the latest patterns found nothing. Names and paths recur, and each bounded run starts a thread. */
let cleared = { of: '', texts: new Set<string>() };

function clearedBy(patterns: readonly RegExp[]): Set<string> {
  const of = patterns.join('\n');
  if (cleared.of !== of || cleared.texts.size > MAX_CLEARED) cleared = { of, texts: new Set() };
  return cleared.texts;
}

export const patternBudget = (): TimeBudget => new TimeBudget(SIGNAL_LIMIT_MS);

/** How messages name an entry of `privacy.patterns`. */
export function patternTitle(source: string, index: number): string {
  return `"privacy.patterns.${index}" (${clip(source, 120)})`;
}

function matchesOf(text: string, pattern: RegExp): Span[] {
  // A copy, so that neither a missing `g` nor a stale `lastIndex` lets a match slip by.
  const copy = new RegExp(pattern, `${pattern.flags.replace('g', '').replace('y', '')}g`);
  return [...text.matchAll(copy)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Every match of the project's own patterns. Throws when their time is up, since any part might have matched. */
export function findProjectPatterns(
  text: string,
  patterns: readonly RegExp[],
  budget: TimeBudget = patternBudget(),
): Span[] {
  const texts = clearedBy(patterns);
  if (texts.has(text)) return [];
  let running = -1;
  const limitMs = patterns.some(({ source }) => stopped.has(source)) ? SUSPECT_LIMIT_MS : TEXT_LIMIT_MS;
  const spans = budget.run(limitMs, () =>
    patterns.flatMap((pattern, index) => {
      running = index;
      return matchesOf(text, pattern);
    }),
  );
  if (spans?.length === 0 && text.length <= MAX_CLEARED_CHARS) texts.add(text);
  if (spans) return spans;
  const source = patterns[running]?.source;
  if (source !== undefined) {
    stopped.add(source);
    noteOverrun(`${patternTitle(source, running)} ran out of time, so a text was masked whole. Simplify the pattern`);
  }
  throw new Error('the privacy patterns ran out of time');
}
