import type { Span } from './spans.js';

/** Endings that make `logo@2x.png` or `getty@tty1.service` a file's name. */
const EXTENSION =
  /\.(?:png|jpe?g|gif|svg|webp|avif|ico|[cm]?[jt]sx?|json|ya?ml|toml|md|txt|html|s?css|vue|svelte|patch|tgz|tar|gz|zip|rb|service|timer|socket)$/i;

/** E-mail addresses, but not `git@host`, `pkg@1.2.3` or the user part of a URL, which has its own rule. */
export function findEmails(text: string): Span[] {
  const spans: Span[] = [];
  for (let at = 1; at < text.length; at++) {
    const signChars = text[at] === '@' ? 1 : text[at] === '%' && text.startsWith('%40', at) ? 3 : 0;
    if (signChars === 0) continue;
    let start = at;
    while (start > 0 && isAddressChar(text, start - 1, '._+-')) start--;
    let end = at + signChars;
    while (end < text.length && isAddressChar(text, end, '.-')) end++;
    while (text[end - 1] === '.' || text[end - 1] === '-') end--;
    if (start === at || text.slice(start, at) === 'git' || !isDomain(text.slice(at + signChars, end))) continue;
    if (signChars === 1 && isUrlUser(text, start)) continue;
    spans.push({ start, end });
  }
  return spans;
}

/** Scanned by hand, because a regex with Unicode letter classes is slow to compile. */
function isAddressChar(text: string, at: number, marks: string): boolean {
  const char = text[at] as string;
  return (char >= '0' && char <= '9') || marks.includes(char) || char.toLowerCase() !== char.toUpperCase();
}

function isDomain(host: string): boolean {
  if (!host.includes('.') || /^v?\d+\.(?:\d+|x)(?![A-Za-z0-9])/.test(host)) return false;
  return /\.[^\d.-]{2}[^.]*$/.test(host.replace(EXTENSION, '').replace(EXTENSION, ''));
}

function isUrlUser(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 128), start);
  return before.includes('://') && /:\/\/[^\s/?#"'`]*$/.test(before);
}
