import { hasAny, matchSpans, type Span } from './spans.js';
import { isReference } from './values.js';

/** Webhook URLs, whose path is the secret. */
const WEBHOOK =
  /(?:hooks\.slack\.com\/[a-z]{1,20}|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com|office\.com\/webhook|hooks\.zapier\.com|webhook\.site|\/hooks(?=\/[a-z0-9]{26}))\/([^\s"'`<>)$]+)/g;

/** The user part of URLs, the values in their queries and fragments, and the paths of webhooks. */
export function findUrlSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (text.includes('hook') && hasAny(text, ['.com/', '://'])) spans.push(...matchSpans(text, WEBHOOK));
  // Go's MySQL driver takes `user:password@tcp(host)`, with no scheme.
  if (text.includes('@tcp(')) spans.push(...matchSpans(text, /(?<![^\s"'=])\w+:([^\s"'=]+)(?=@tcp\()/g));
  if (!text.includes('://') || !hasAny(text, ['@', '='])) return spans;
  for (const match of text.matchAll(/:\/\/((?:(?!:\/\/)[^\s"'`])+)/g)) {
    const rest = match[1] as string;
    const start = match.index + 3;
    const userChars = userPartLength(rest);
    if (userChars > 0 && !isPublicUser(rest.slice(0, userChars))) spans.push({ start, end: start + userChars });
    const query = rest.search(/[?#]/);
    if (query >= 0) spans.push(...queryValues(rest.slice(query), start + query));
  }
  return spans;
}

/** The length of a URL's user part. Passwords may hold a raw `@`, `/` or `#`, so the last `@` counts. */
function userPartLength(rest: string): number {
  const authority = rest.slice(0, rest.search(/[/?#]|$/));
  const sign = authority.lastIndexOf('@');
  if (sign >= 0 && isPublicUser(authority.slice(0, sign))) return sign;
  return /^[^:[@]*:(?!\d+$|\$\{?\w+\}?$)/.test(authority) ? rest.lastIndexOf('@') : sign;
}

function isPublicUser(userPart: string): boolean {
  return userPart === 'git' || isReference(userPart.slice(userPart.indexOf(':') + 1));
}

/** A query's values, since any may be a secret. References, flags and small numbers stay. */
function queryValues(query: string, offset: number): Span[] {
  return matchSpans(query, /=([^&#]+)/g)
    .filter(({ start, end }) => {
      const value = query.slice(start, end);
      return !/^(?:\d{1,3}|true|false)[\\;)]?$/.test(value) && !isReference(value);
    })
    .map(({ start, end }) => ({ start: start + offset, end: end + offset }));
}
