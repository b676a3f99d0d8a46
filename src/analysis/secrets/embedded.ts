import { matchSpans, type Span } from './spans.js';

/** Passwords in SQL, XML, PowerShell and `.netrc` text, which a command may carry as an argument, and in a lesson's sentence. */
export function findEmbeddedPasswords(text: string, lower: string): Span[] {
  const spans: Span[] = [];
  if (lower.includes('identified ')) {
    spans.push(...matchSpans(text, /identified (?:with \w+ )?by \\?["']([^"']+)/gi));
    spans.push(...matchSpans(text, /\buser \S{1,100} identified by ([^\s"'\\$;][^\s"';]*)/gi));
  }
  if (lower.includes(' like ')) {
    spans.push(...matchSpans(text, /(?:password|secret|token)\w{0,20} like '([^']+)/gi));
  }
  if (lower.includes('-securestring ')) {
    spans.push(...matchSpans(text, /convertto-securestring (?:-\w+ ){0,3}\\?["']?([^\s"'$-][^"'|;)]*)/gi));
  }
  if (lower.includes('</')) {
    spans.push(...matchSpans(text, /<\w{0,30}(?:password|passphrase|secret|token|apikey)>([^<$][^<]*)(?=<\/)/gi));
  }
  if (lower.includes('machine ')) {
    spans.push(...matchSpans(text, /\blogin \S{1,100}\s{1,20}password ([^\s"'$][^\s"']*)/g));
  }
  if (lower.includes(' is ') || lower.includes('password `')) {
    // Only a word with a digit counts, and one longer than `sha256` or `base64`.
    const said =
      /(?:(?:password|passphrase|secret|token|api key)(?: (?:for|of|on) \S{1,60})? is [`"']?|password `)(?=[^\s`"']{0,99}\d)(?![$<]|\w{1,20}-[a-z]{1,20}ed\b)([^\s`"']{6,}[^\s`"'.,;)])/gi;
    spans.push(...matchSpans(text, said));
  }
  return spans;
}
