import { NAME_HINTS, secrecyOf } from './names.js';
import { hasAny, matchSpans, type Span } from './spans.js';
import { closingQuote, endsWord, isQuote, secretIn, valueEnd } from './values.js';

/** A name, the quote and bracket that may close it, and what parts it from a value. */
const NAME_AND_SIGN =
  /(?<![\w.-])([\w.-]+)(\\?["']\]?)?(?:[ \t]*(:=|=>|\?=|=(?![=~])|:(?![:/]))[ \t]*|(, ?|[ \t]+(?:\\\n\s*)?))/g;

/** Values given to secret names: `NAME=x`, `"name": "x"`, `name: x`, `--name x`, `<name>x</name>`, `PASSWORD 'x'`. */
export function findAssignments(text: string, lower: string): Span[] {
  const spans: Span[] = [];
  if (lower.includes('identified ')) {
    spans.push(...matchSpans(text, /identified (?:with \w+ )?by \\?["']([^"']+)/gi));
  }
  if (!hasAny(lower, NAME_HINTS)) return spans;
  if (text.includes('</')) {
    spans.push(...matchSpans(text, /<\w{0,30}(?:password|passphrase|secret|token|apikey)>([^<$]+)(?=<\/)/gi));
  }
  if (lower.includes(' password ') && lower.includes('machine ')) {
    spans.push(...matchSpans(text, /\blogin \S{1,100}\s{1,20}password ([^\s"'$]+)/g));
  }
  if (!hasAny(text, ['=', ':', '"', "'"]) && !hasSecretFlag(lower)) return spans;
  let readTo = 0;
  for (const match of text.matchAll(NAME_AND_SIGN)) {
    if (match.index < readTo || !hasAny((match[1] as string).toLowerCase(), NAME_HINTS)) continue;
    const start = match.index + match[0].length;
    const end = assignedEnd(text, match, start);
    const found = end > start ? secretIn(text, start, end) : [];
    // A value that stays, such as `$(...)`, may hold assignments of its own.
    if (found.length > 0) readTo = end;
    spans.push(...found);
  }
  return spans;
}

function hasSecretFlag(lower: string): boolean {
  return lower.split(' ').some((word) => word.includes('-') && hasAny(word, NAME_HINTS));
}

/** Where the secret that follows a name ends; `start` if none follows. */
function assignedEnd(text: string, match: RegExpExecArray, start: number): number {
  const [whole, name = '', nameQuote, sign, gap] = match;
  const secrecy = secrecyOf(name);
  const first = text[start];
  if (secrecy === 'none' || first === undefined) return start;
  const before = text[match.index - 1];
  const isQuoted = isQuote(first) || text.startsWith('\\"', start);

  if (sign === undefined) {
    const isFlag = name.startsWith('-') && name !== '-pass' && !name.endsWith('with-token');
    if (isFlag && (gap?.startsWith(',') ? !nameQuote : '-<>\\'.includes(first))) return start;
    const isSql = name.toLowerCase() === 'password' && isQuoted && !nameQuote && !gap?.startsWith(',');
    return isFlag || (isSql && !closesQuote(text, start)) ? valueEnd(text, start) : start;
  }
  if (closesQuote(text, start)) return start;
  if (text.startsWith('"""', start)) return indexOrEnd(text, '"""', start + 3) + 3;
  if (sign === ':') {
    if (before === ':' || (before === '{' && text[match.index - 2] === '$')) return start;
    if (secrecy === 'weak' && !(isQuoted && (nameQuote || name !== name.toUpperCase()))) return start;
    if (isQuoted) return valueEnd(text, start);
    if (first === '{' || first === '[') return start;
    if (startsLine(text, match.index)) return yamlEnd(text, match.index, start);
  } else if (whole.endsWith(' ') && !whole.includes(` ${sign}`)) return start;

  // In `-e "PASSWORD=two words"` the value runs to the quote; in `sh -c "TOKEN=x make"` it does not.
  if (isQuote(before) && !nameQuote && !isQuoted && first !== '$' && !text.endsWith('c ', match.index - 1)) {
    return closingQuote(text, match.index - 1);
  }
  return valueEnd(text, start, nameQuote ? ',}' : ';&|');
}

/** True for the last quote of `grep "password=" src`, which opens no value. */
function closesQuote(text: string, at: number): boolean {
  if (!isQuote(text[at]) || !endsWord(text[at + 1])) return false;
  let isOpen = false;
  for (let i = text.indexOf(text[at] as string); i < at; i = text.indexOf(text[at] as string, i + 1)) isOpen = !isOpen;
  return isOpen;
}

function startsLine(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === ' ' || text[start - 1] === '-') start--;
  return start === 0 || text[start - 1] === '\n';
}

/** A plain YAML value fills its line; after `|` or `>` it takes the lines indented deeper than its name. */
function yamlEnd(text: string, nameAt: number, start: number): number {
  let end = indexOrEnd(text, '\n', start);
  if (text[start] !== '|' && text[start] !== '>') return end;
  const deeper = ' '.repeat(nameAt - text.lastIndexOf('\n', nameAt));
  while (text.startsWith(deeper, end + 1) || text[end + 1] === '\n') end = indexOrEnd(text, '\n', end + 1);
  return end;
}

function indexOrEnd(text: string, part: string, from: number): number {
  const at = text.indexOf(part, from);
  return at < 0 ? text.length : at;
}
