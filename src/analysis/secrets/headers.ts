import type { Span } from './spans.js';
import { isReference } from './values.js';

const HEADER =
  /((?:authorization|cookie)(?:\\?["'])? ?(?::|=(?=["']?(?:basic|token) )) ?(?:\\?["'](?=\S))?(?:(?:bearer|basic|token|digest) +)?)((?:[^\n"'\\=]|=\\?"[^"\s]+"|=)+)/gi;

/** Authorization and cookie headers, and bearer tokens. Headers such as `X-Api-Key` are assignments to a secret name. */
export function findHeaders(text: string, lower: string): Span[] {
  const spans: Span[] = [];
  if (lower.includes('authorization') || lower.includes('cookie')) {
    for (const match of text.matchAll(HEADER)) {
      const [, lead = '', value = ''] = match;
      const start = match.index + lead.length;
      const isCookie = lead[0] === 'c' || lead[0] === 'C';
      if (isCookie ? holdsCookie(value) : holdsCredential(value)) spans.push({ start, end: start + value.length });
    }
  }
  if (lower.includes('bearer ')) {
    for (const match of text.matchAll(/bearer +([\w.~+/=-]{8,})/gi)) {
      const value = match[1] as string;
      const end = match.index + match[0].length;
      if (!/^[A-Z]?[a-z-]+\.?$/.test(value)) spans.push({ start: end - value.length, end });
    }
  }
  return spans;
}

function holdsCookie(value: string): boolean {
  return value.includes('=') && !value.split(';').every((pair) => isReference(pair.slice(pair.indexOf('=') + 1)));
}

/** False if the value is missing or only refers to a secret, even after an unknown scheme. */
function holdsCredential(value: string): boolean {
  if (['', 'bearer', 'basic'].includes(value.trim().toLowerCase())) return false;
  return !isReference(value) && !isReference(value.replace(/^[A-Za-z]{1,12} /, ''));
}
