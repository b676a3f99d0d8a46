import type { Span } from './spans.js';

const PLAIN_VALUES = 'true false null nil none undefined string str number boolean required missing expired invalid';

export function isQuote(char: string | undefined): boolean {
  return char === '"' || char === "'";
}

/** Where the quote that opens at `open` closes, or the end of the text. */
export function closingQuote(text: string, open: number): number {
  const quote = text[open];
  const takesEscapes = quote !== "'" || text[open - 1] === '$';
  let at = open + 1;
  while (at < text.length && text[at] !== quote) at += takesEscapes && text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

/** Where the bracket that opens at `open` closes, or the end of the text. */
export function closingBracket(text: string, open: number): number {
  const [left, right] = text[open] === '(' ? '()' : text[open] === '[' ? '[]' : '{}';
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (text[at] === left) depth++;
    else if (text[at] === right && --depth === 0) return at;
  }
  return text.length;
}

/**
 * Where the value at `start` ends, read as a shell word. The value may itself stand inside quotes,
 * so a quote with nothing attached after it is taken to close those.
 */
export function valueEnd(text: string, start: number, stops = ';&|'): number {
  let at = start;
  while (at < text.length) {
    const char = text[at] as string;
    if (char <= ' ' || stops.includes(char)) break;
    if (char === '\\' && text[at + 1] === '"') {
      if (at > start && endsWord(text[at + 2])) break;
      const close = text.indexOf('\\"', at + 2);
      return close < 0 ? text.length : close + 2;
    } else if (char === '\\') at += 2;
    else if (char === '$' && (text[at + 1] === '(' || text[at + 1] === '{')) at = closingBracket(text, at + 1) + 1;
    else if (isQuote(char) || (char === '`' && at === start)) {
      if (at > start && endsWord(text[at + 1])) break;
      at = closingQuote(text, at) + 1;
      if (endsWord(text[at])) break;
    } else at++;
  }
  return Math.min(at, text.length);
}

export function endsWord(char: string | undefined): boolean {
  return char === undefined || char <= ' ' || ';&|,)]}'.includes(char);
}

/** The part of a value to hide: what its quotes hold, or nothing if it only points at a secret. */
export function secretIn(text: string, start: number, end: number): Span[] {
  if (end <= start) return [];
  const quote = text.startsWith('\\"', start) ? '\\"' : isQuote(text[start]) ? (text[start] as string) : '';
  const isClosed = end - start >= 2 * quote.length && text.endsWith(quote, end);
  const span = isClosed ? { start: start + quote.length, end: end - quote.length } : { start, end };
  const value = text.slice(span.start, span.end);
  // Between single quotes a dollar sign is as likely the first letter of a password.
  if (quote === "'" && value[0] === '$' && /^\$\w*[a-z]/.test(value)) return [span];
  return value === '' || isReference(value) || PLAIN_VALUES.split(' ').includes(value.toLowerCase()) ? [] : [span];
}

/** `$TOKEN`, `${{ secrets.X }}`, `$(gh auth token)`, `%TOKEN%`, `<token>`, `process.env.TOKEN`. */
export function isReference(value: string): boolean {
  if (!'${%<p'.includes(value[0] ?? ' ')) return false;
  if (value.startsWith('$(')) {
    return closingBracket(value, 1) === value.length - 1 && !/^\$\(\s*(?:echo|printf) [^$]*$/.test(value);
  }
  return /^(?:\$(?:env:)?[A-Za-z_]\w*|\$\d|\$\{\w+(?::?-|:\+\w+)?\}|\$?\{\{[\w .]+\}\}|%\w+%|<[a-z_ -]+>|process\.env\.\w+)[,;)]?$/.test(
    value,
  );
}

/** True for the last quote of `grep "password=" src`, which opens no value. */
export function closesQuote(text: string, at: number): boolean {
  if (!isQuote(text[at]) || !endsWord(text[at + 1])) return false;
  let isOpen = false;
  for (let i = text.indexOf(text[at] as string); i < at; i = text.indexOf(text[at] as string, i + 1)) isOpen = !isOpen;
  return isOpen;
}
