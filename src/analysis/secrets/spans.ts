export const MASK = '[masked]';

/** A stretch of text to hide; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Whether the text has any hint. Far cheaper than compiling a rule's regex. */
export function hasAny(text: string, hints: readonly string[]): boolean {
  for (let i = 0; i < hints.length; i++) if (text.includes(hints[i] as string)) return true;
  return false;
}

/** Each match of a global pattern, or only its last group if it has groups. That group must end the match. */
export function matchSpans(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map((match) => {
    const end = match.index + match[0].length;
    return { start: end - (match.at(-1) ?? '').length, end };
  });
}

/**
 * Replaces the union of the spans. All rules read the same text, so one rule cannot break up
 * what another would have recognised. Earlier masks join the union, so none is ever cut in two.
 */
export function hide(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  const all = spans.filter((span) => span.end > span.start);
  for (let at = text.indexOf(MASK); at >= 0; at = text.indexOf(MASK, at + 1)) {
    all.push({ start: at, end: at + MASK.length });
  }
  let result = '';
  let hiddenTo = -1;
  for (const { start, end } of all.sort((a, b) => a.start - b.start)) {
    if (start > hiddenTo) result += text.slice(Math.max(hiddenTo, 0), start) + MASK;
    hiddenTo = Math.max(hiddenTo, end);
  }
  return result + text.slice(Math.max(hiddenTo, 0));
}
