import type { Span } from './spans.js';
import { isReference } from './values.js';

/** Authorization and cookie headers, and bearer tokens. Headers such as `X-Api-Key` are assignments to a secret name. */
export function findHeaders(text: string, lower: string): Span[] {
  const spans: Span[] = [];
  if (lower.includes('authorization') || lower.includes('cookie')) {
    const header =
      /((?:authorization|cookie)(?:\\?["'])? ?[:=] ?(?:\\?["'](?=\S))?(?:(?:bearer|basic|token|digest|bot|apikey) +)?)((?:[^\n"'\\=]|="[^"\s]+"|=)+)/gi;
    for (const match of text.matchAll(header)) {
      const value = match[2] as string;
      const start = match.index + (match[1] as string).length;
      if (holdsOnlyReferences(value) || value.trim() === '' || /^(?:bearer|basic)\s*$/i.test(value)) continue;
      spans.push({ start, end: start + value.length });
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

function holdsOnlyReferences(value: string): boolean {
  return isReference(value) || value.split(';').every((pair) => isReference(pair.slice(pair.indexOf('=') + 1).trim()));
}
