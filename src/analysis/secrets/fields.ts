/** Values that stand beside a field's name and are not assigned to it: in SQL, in JSON, and typed into a page. */
import { unlessHarmless, valuesAfter } from './harmless.js';
import { NAME_HINTS, secrecyOf } from './names.js';
import { hasAny, type Span } from './spans.js';
import { closingBracket, secretIn } from './values.js';
import type { Pipeline } from './words.js';

/** A longer row or call is taken to run to the end of the text. */
const MAX_ROW_CHARS = 1000;

const STRING = /\\"(.*?)\\"|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/gs;
const ROWS = /\b(?:insert|replace|merge|upsert)\b[^;]{0,500}?\bvalues?\s*(?=\()/gi;
const SQL_STRING = /(?:[=(,]|select)\s{0,9}(?:\\"[^"]*\\"|'(?:[^']|'')*'|"[^"\s]+")/gi;
const UPDATE = /(?:\bupdate\s+\S{1,100}\s+set|\bset\s+password|\binsert\s+into\b[^;']{1,500}(?=\sselect))\s/i;
/** `"value": "x"`. It counts in text that names a secret or a variable somewhere. */
const VALUE_FIELD = /(?:\b(?:\w{0,20}value|text)\\?["']? ?:|\.value ?=) ?(?=\\?["'])/gi;
/** A field that holds a list or an object. */
const GROUP_FIELD = /(?<![\w-])([\w-]+)\\?["']? ?: ?(?=[[{])/g;
const CALL = /\b([A-Za-z_]\w*)\(/g;
const TYPES =
  /^(?:fill|fill_in|type|send_?keys|pressSequentially|insertText|setValue|log_?in|sign_?in|auth|authenticate)$/i;
const HASHES = /^(?:crypt|hash|hashSync|hashpw|password_hash)$/;

/** Programs that drive a browser, a desktop or a phone. */
const DRIVERS = ['browse', 'playwright', 'puppeteer', 'chrome', 'dotool', 'adb '];

/** Every command that types holds one of these. */
export const TYPING_HINTS: readonly string[] = [' fill ', ' type ', ' input ', ' inserttext '];

/** The quoted strings in a stretch of text, quotes included. */
function stringsIn(text: string, start: number, end: number): Span[] {
  return [...text.slice(start, end).matchAll(STRING)].map(({ index, 0: { length } }) => ({
    start: start + index,
    end: start + index + length,
  }));
}

/** Every row of an `INSERT`, since the columns need not be listed, and a key in one may name the secret in another. */
function insertedRows(text: string): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(ROWS)) {
    let open = match.index + match[0].length;
    while (text[open] === '(') {
      const close = rowEnd(text, open);
      if (!/^[\s,?$\d]{0,40}$/.test(text.slice(open + 1, close)) || /\d{4}/.test(text.slice(open + 1, close))) {
        spans.push({ start: open + 1, end: close });
      }
      open = close + (/^\)\s*,\s*/.exec(text.slice(close, close + 40))?.[0].length ?? 0);
    }
  }
  return spans;
}

/** Where a row's bracket closes, whatever brackets its strings hold. */
function rowEnd(text: string, open: number): number {
  const rest = text.slice(open, open + MAX_ROW_CHARS).replace(STRING, (string) => ' '.repeat(string.length));
  const close = closingBracket(rest, 0);
  return close < MAX_ROW_CHARS ? open + close : text.length;
}

/** The strings that follow an `UPDATE`, or the `SELECT` of an `INSERT`. */
function updatedValues(text: string): Span[] {
  const spans: Span[] = [];
  const start = text.search(UPDATE);
  for (const { index, 0: found } of start < 0 ? [] : text.slice(start).matchAll(SQL_STRING)) {
    const at = start + index;
    spans.push(...unlessHarmless(text, '', { start: at + found.search(/[\\"']/), end: at + found.length }));
  }
  return spans;
}

/** All that `"passwords": […]` or a Kubernetes secret's `"stringData": {…}` holds. */
function secretGroups(text: string): Span[] {
  return [...text.matchAll(GROUP_FIELD)].flatMap(({ index, 0: { length }, 1: name = '' }) => {
    if (name !== 'stringData' && secrecyOf(name.replace(/s$/, '')) !== 'strong') return [];
    const inside = { start: index + length + 1, end: rowEnd(text, index + length) };
    return /["']/.test(text.slice(inside.start, inside.end)) ? [inside] : [];
  });
}

/** The last string of `fill('#a', 'x')`, `setPassword('x')` and `setItem('token', 'x')`, and the first of `hash('x')`. */
function callArguments(text: string): Span[] {
  return [...text.matchAll(CALL)].flatMap(({ index, 0: { length }, 1: name = '' }) => {
    const isKeyed = /^(?:set|put|add|append)/i.test(name);
    const isSecret = TYPES.test(name) || (secrecyOf(name) === 'strong' && !/^(?:get|find|read)/.test(name));
    if (!isKeyed && !isSecret && !HASHES.test(name)) return [];
    const open = index + length - 1;
    const strings = stringsIn(text, open, Math.min(rowEnd(text, open), open + MAX_ROW_CHARS));
    const [first, last] = [strings[0], strings.at(-1)];
    if (!first || !last) return [];
    if (HASHES.test(name)) return secretIn(text, first.start, first.end);
    const isNamed = last !== first && secrecyOf(text.slice(first.start, first.end)) !== 'none';
    return isSecret || isNamed ? secretIn(text, last.start, last.end) : [];
  });
}

export function findFieldValues(text: string, lower: string): Span[] {
  const namesSecret = (): boolean => hasAny(lower, NAME_HINTS) || /[A-Z]_[A-Z]/.test(text);
  return [
    ...(lower.includes('value') ? insertedRows(text) : []),
    ...(hasAny(lower, ['update', 'set password', 'insert']) ? updatedValues(text) : []),
    ...(hasAny(lower, ['value', 'text']) && namesSecret() ? valuesAfter(text, VALUE_FIELD) : []),
    ...(hasAny(text, [':[', ':{', ': [', ': {']) ? secretGroups(text) : []),
    ...(hasAny(text, ["('", '("', '(\\"', ", '", ', "', ', \\"']) ? callArguments(text) : []),
  ];
}

/** What a driver types: `agent-browser fill @e2 x`. The field is often only a number, so any may be a password box. */
export function findTypedText(text: string, pipelines: readonly Pipeline[]): Span[] {
  return pipelines.flat().flatMap((words) => {
    const at = words.findIndex(({ raw }) => /^(?:fill|type|input|inserttext)$/.test(raw));
    const before = words.slice(0, Math.max(at, 0)).map(({ raw }) => `${raw.toLowerCase()} `);
    const namesField = at > 0 && /^["']?(?:[#.]|\w*\[).*(?:passw|secret|token)/i.test(words[at + 1]?.raw ?? '');
    if (!namesField && !before.some((word) => hasAny(word, DRIVERS))) return [];
    const operands = words.slice(at + 1).filter(({ raw }) => !/^(?:-|[\d&]?[<>])/.test(raw));
    const isSelector =
      operands.length > 1 && /^["']?(?:[@#.[]|e?\d+$|text$|input|.*password["']?$)/i.test(operands[0]?.raw ?? '');
    return operands.slice(isSelector ? 1 : 0).flatMap(({ start, end }) => secretIn(text, start, end));
  });
}
