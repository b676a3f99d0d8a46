import { matchSpans, type Span } from './spans.js';

/** Passwords in SQL, XML and `.netrc` text, which a command may carry as an argument. */
export function findEmbeddedPasswords(text: string, lower: string): Span[] {
  const spans: Span[] = [];
  if (lower.includes('identified ')) {
    spans.push(...matchSpans(text, /identified (?:with \w+ )?by \\?["']([^"']+)/gi));
  }
  if (lower.includes('</')) {
    spans.push(...matchSpans(text, /<\w{0,30}(?:password|passphrase|secret|token|apikey)>([^<$][^<]*)(?=<\/)/gi));
  }
  if (lower.includes('machine ')) {
    spans.push(...matchSpans(text, /\blogin \S{1,100}\s{1,20}password ([^\s"'$][^\s"']*)/g));
  }
  return spans;
}
