/** Puts a JSON syntax error in the words of the mistake that people usually made. */
import type { ParseError } from 'jsonc-parser';
import { jsonc } from './libraries.cjs';
import { clip, oneLine } from './text.js';

export interface Mistake {
  /** Where to fix it, which can be before the place where the parser gave up. */
  offset: number;
  cause: string;
}

const CONFLICT_MARKER = /^(<{7}|\|{7}|={7}|>{7})(\s|$)/m;
const SMART_QUOTE = /[\u2018\u2019\u201c\u201d\u201e]/;
const BACKSLASH = 'a backslash in a string must be doubled, as in "\\\\d" or "C:\\\\tools"';
const UNCLOSED_STRING = 'a string lacks its closing quote, or runs over a line break';
const NUMBER = 'a number is malformed; text such as a version needs double quotes';

const BY_CODE: Record<string, string> = {
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidCharacter: 'a string holds a tab or another control character; write a tab as \\t',
  UnexpectedEndOfString: UNCLOSED_STRING,
  UnexpectedEndOfComment: 'a comment lacks its closing */',
  UnexpectedEndOfNumber: NUMBER,
  InvalidNumberFormat: NUMBER,
  PropertyNameExpected: 'a key in double quotes is expected; look for a stray comma or bracket',
  ColonExpected: 'a colon is missing after the key',
  ValueExpected: 'a value is missing; look for a stray comma or bracket',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'text follows the end of the JSON; look for a } too many, or a missing {',
};

/** By how a word starts that JSON has no use for. */
const BY_WORD: readonly (readonly [RegExp, string])[] = [
  [/^```/, "the file holds a Markdown code fence; delete the fence's lines"],
  [/^['`]/, 'JSON needs double quotes, not single quotes or backticks'],
  [/^#/, 'a comment starts with //, not #'],
  [/^=/, 'a key is followed by a colon, not by ='],
  [/^;/, 'entries are separated by commas, not semicolons'],
  [/^(\.\.\.|\u2026)/, 'the dots of an example were left in; delete them'],
  [/^[-+.]\.?\d/, NUMBER],
];

/** The last two tokens that start before `offset`, and where the later one ends. Comments do not count. */
function tokensBefore(text: string, offset: number): { last: string; earlier: string; end: number } {
  const scanner = jsonc().createScanner(text, true);
  let found = { last: '', earlier: '', end: 0 };
  for (scanner.scan(); scanner.getTokenOffset() < offset; scanner.scan()) {
    const end = scanner.getPosition();
    found = { last: text.slice(scanner.getTokenOffset(), end), earlier: found.last, end };
  }
  return found;
}

function causeOfWord(text: string, { offset, length }: ParseError): string {
  const word = text.slice(offset, offset + length);
  if (SMART_QUOTE.test(word.charAt(0))) return 'it has smart quotes; JSON needs straight double quotes (")';
  const unseen = /[\p{C}\p{Z}]/u.exec(word)?.[0].codePointAt(0);
  if (unseen === 0) return 'the file holds zero bytes; save it as UTF-8';
  if (unseen)
    return `it has an invisible character, U+${unseen.toString(16).toUpperCase().padStart(4, '0')}; delete it`;
  const known = BY_WORD.find(([start]) => start.test(word));
  if (known) return known[1];
  if (text[offset - 1] === '"')
    return 'a quote inside a string must be written \\", or an earlier string is not closed';
  if (/\d/.test(text[offset - 1] ?? '')) return NUMBER;
  if (/^"?\s*[:=]/.test(text.slice(offset + length)) && tokensBefore(text, offset).last !== ':')
    return `the key ${oneLine(clip(word, 40))} needs double quotes`;
  // The word is not shown, since a value may be a secret.
  return /^(true|false|null|none|nil|undefined|yes|no)$/i.test(word)
    ? 'the only bare words are true, false and null, in lower case'
    : 'a text value needs double quotes';
}

/** `error` is the parser's first. */
export function mistakeOf(text: string, error: ParseError): Mistake {
  const marker = CONFLICT_MARKER.exec(text);
  if (marker) return { offset: marker.index, cause: 'it has merge conflict markers; keep one side and delete them' };
  const code = jsonc().printParseErrorCode(error.error);
  const { offset, length } = error;
  if (code === 'InvalidSymbol') return { offset, cause: causeOfWord(text, error) };
  const token = text.slice(offset, offset + length);
  const { last, earlier, end } = tokensBefore(text, offset);
  if (code === 'UnexpectedEndOfString' && SMART_QUOTE.test(token))
    return { offset, cause: 'a smart quote ends a string; JSON needs straight double quotes (")' };
  if (code === 'UnexpectedEndOfString' && token.includes('\\"')) return { offset, cause: BACKSLASH };
  if (code === 'EndOfFileExpected' && earlier === '') return { offset, cause: 'the opening { is missing' };
  if (code !== 'CommaExpected') {
    // At the end of the file, the parser's place is past the last line.
    return { offset: token === '' ? end : offset, cause: BY_CODE[code] ?? 'it is not valid JSON' };
  }
  if (token === ':') return { offset, cause: 'a colon is out of place; look for a missing ], { or value before it' };
  if (token === '}' || token === ']')
    return { offset, cause: `a closing ${token === '}' ? ']' : '}'} is missing before this ${token}` };
  if (end === offset && /^\d/.test(last) && /^[-\d]/.test(token)) return { offset, cause: NUMBER };
  return { offset: end, cause: 'a comma is missing after a value' };
}
