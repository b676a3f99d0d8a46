/** Strings, variables and bare words. PowerShell takes typographic quotes for plain ones. */
import type { Scanner } from './scanner.js';
import type { Expression } from './syntax.js';

type Parts = (string | Expression)[];

const SINGLE = /['‘’‚‛]/y;
const DOUBLE = /["“”„]/y;
const VARIABLE = /\$(?:\{[^}]+\}|[\p{L}\p{N}_]+(?::[\p{L}\p{N}_]+)?|[?$^])/uy;
const HERE_OPENING = /@['‘’‚‛"“”„][^\S\r\n]*\r?\n/y;
const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  0: '\0',
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  v: '\v',
};

/** `$script:a` and `${A}` are `a`. */
export const variableName = (typed: string): string =>
  typed.replace(/^[$@]\{?(?:(?:script|global|local|private):)?|\}$/gi, '').toLowerCase();

export function variable(scanner: Scanner): Expression | undefined {
  const pos = scanner.at;
  const typed = scanner.take(VARIABLE);
  return typed === undefined ? undefined : { type: 'variable', name: variableName(typed), pos, end: scanner.at };
}

/** What a backtick or a dollar sign starts. */
function special(scanner: Scanner): string | Expression {
  const pos = scanner.at;
  const escaped = scanner.take(/`(?:u\{[\da-f]{1,5}\}|.?)/isy)?.slice(1);
  if (escaped !== undefined) {
    return escaped.length > 1
      ? String.fromCodePoint(Number.parseInt(escaped.slice(2), 16))
      : (ESCAPES[escaped] ?? escaped);
  }
  if (!scanner.take(/\$\(/y)) return variable(scanner) ?? scanner.expect(/\$/y);
  return { type: 'group', body: scanner.rules.statements(scanner, ')'), pos, end: scanner.at };
}

/** Reads from after the opening quote. A quote that is doubled stands for itself. */
function untilQuote(scanner: Scanner, quote: RegExp, plain: RegExp): Parts {
  const parts: Parts = [''];
  for (;;) {
    if (!scanner.take(quote)) parts.push(scanner.take(plain) ?? special(scanner));
    else if (scanner.sees(quote)) parts.push(scanner.expect(quote));
    else return parts;
  }
}

function quotedParts(scanner: Scanner): Parts | undefined {
  if (scanner.take(SINGLE)) return untilQuote(scanner, SINGLE, /[^'‘’‚‛]+/y);
  return scanner.take(DOUBLE) ? untilQuote(scanner, DOUBLE, /[^"“”„`$]+/y) : undefined;
}

function hereParts(scanner: Scanner): Parts | undefined {
  const opening = scanner.take(HERE_OPENING);
  if (!opening) return undefined;
  const expands = /["“”„]/.test(opening);
  const closing = expands ? /\n["“”„]@/g : /\n['‘’‚‛]@/g;
  closing.lastIndex = scanner.at - 1;
  const { source } = scanner;
  const close = closing.exec(source)?.index ?? scanner.fail();
  const end = source[close - 1] === '\r' ? close - 1 : close;
  const parts: Parts = [''];
  while (scanner.at < end) {
    const next = expands ? source.slice(scanner.at, end).search(/[`$]/) : -1;
    parts.push(next === 0 ? special(scanner) : scanner.moveTo(next < 0 ? end : scanner.at + next));
  }
  if (scanner.at > close + 1) scanner.fail();
  scanner.moveTo(close + 3);
  return parts;
}

export function string(scanner: Scanner): Expression | undefined {
  const pos = scanner.at;
  const here = hereParts(scanner);
  const parts = here ?? quotedParts(scanner);
  return parts && { type: 'text', parts, quoting: here ? 'here' : 'quotes', pos, end: scanner.at };
}

/** An argument without quotes around it. `first` is a variable that has been read already, and starts it. */
export function bareWord(scanner: Scanner, first?: Expression): Expression {
  const pos = first?.pos ?? scanner.at;
  const parts: Parts = first ? [first] : [];
  let quoting: 'none' | 'quotes' = 'none';
  while (scanner.sees(/[^\s;|&(){},]/y)) {
    const quoted = quotedParts(scanner);
    if (quoted) quoting = 'quotes';
    parts.push(...(quoted ?? [scanner.take(/[^\s;|&(){},'‘’‚‛"“”„`$]+/y) ?? special(scanner)]));
  }
  return parts.length > 0 ? { type: 'text', parts, quoting, pos, end: scanner.at } : scanner.fail();
}
