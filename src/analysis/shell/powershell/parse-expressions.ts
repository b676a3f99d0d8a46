import { bareWord, string, variable, variableName } from './parse-strings.js';
import type { Scanner } from './scanner.js';
import type { Entry, Expression } from './syntax.js';

const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?:[kmgtp]b|[ld])?(?![\w\\]|[./-][a-z])/iy;
const PREFIX = /[-–—](?:b?not|[ic]?split|join)\b|[-+!,]/iy;
const INFIX = /[-–—][a-z]+|[-+*/%](?![=>])|\.\.|\?\?(?!=)|\?(?![?=])|:/iy;
const OPERAND = /[$'‘’‚‛"“”„(@[{\d…]/y;
/** `…` is what the ledger has in the place of text that it leaves out. */
const STARTS_VALUE = /[-$'‘’‚‛"“”„(@[{,!+]|…(?![/\\])/y;

/** Whether a statement that starts here is an expression, and no command. */
export const startsValue = (scanner: Scanner): boolean => scanner.sees(STARTS_VALUE) || scanner.sees(NUMBER);

/** Passes brackets whose content is of no interest, such as a type or a list of parameters. Gives it with them. */
export function bracketed(scanner: Scanner): string {
  const pos = scanner.at;
  let depth = 0;
  do {
    if (scanner.take(/[[(]/y)) depth++;
    else if (scanner.take(/[\])]/y)) depth--;
    else if (!string(scanner)) scanner.expect(/#.*|[^[\]()'‘’‚‛"“”„#]+/y);
  } while (depth > 0);
  return scanner.source.slice(pos, scanner.at);
}

function tableEntries(scanner: Scanner): Entry[] {
  const entries: Entry[] = [];
  for (;;) {
    while (scanner.skipLines().take(/;/y));
    if (scanner.take(/\}/y)) return entries;
    const pos = scanner.at;
    if (!scanner.take(/[\p{L}\p{N}_.-]+/uy)) operand(scanner);
    const key = scanner.source.slice(pos, scanner.at);
    scanner.skipBlanks().expect(/=/y);
    entries.push({ key, value: scanner.rules.statement(scanner) });
  }
}

/** What reads the same as an argument and in an expression. */
function primary(scanner: Scanner): Expression | undefined {
  const pos = scanner.at;
  const { statements } = scanner.rules;
  if (scanner.take(/[$@]?\(/y)) return { type: 'group', body: statements(scanner, ')'), pos, end: scanner.at };
  if (scanner.take(/\{/y)) {
    const body = statements(scanner, '}');
    return { type: 'block', body, typed: scanner.source.slice(pos + 1, scanner.at - 1), pos, end: scanner.at };
  }
  if (!scanner.take(/@\{/y)) return string(scanner) ?? variable(scanner);
  return { type: 'table', entries: scanner.nested(() => tableEntries(scanner)), pos, end: scanner.at };
}

function callArguments(scanner: Scanner): Expression[] {
  const args: Expression[] = [];
  while (!scanner.skipLines().take(/\)/y)) {
    if (args.length > 0) scanner.expect(/,/y);
    args.push(expression(scanner.skipLines(), false));
  }
  return args;
}

/** Adds the members and indexes that follow. */
function withAccess(scanner: Scanner, owner: Expression): Expression {
  const { pos } = owner;
  const further = (next: Expression): Expression => scanner.nested(() => withAccess(scanner, next));
  if (scanner.take(/\[/y)) {
    const index = expression(scanner.skipLines());
    scanner.skipLines().expect(/\]/y);
    return further({ type: 'operation', operands: [owner, index], pos, end: scanner.at });
  }
  if (!scanner.take(/(?:\??\.(?:\r?\n\s*)?|::)(?=[\p{L}_'"$])/uy)) return owner;
  const name = scanner.take(/[\p{L}\p{N}_]+/uy)?.toLowerCase() ?? '';
  if (name === '' && !primary(scanner)) scanner.fail();
  let args = scanner.take(/\(/y) ? callArguments(scanner) : undefined;
  if (!args && /^(foreach|where)$/.test(name) && scanner.char === '{') args = [operand(scanner)];
  return further({ type: 'member', owner, name, args, pos, end: scanner.at });
}

function operand(scanner: Scanner): Expression {
  const pos = scanner.at;
  if (scanner.char === '[') {
    const name = bracketed(scanner).slice(1, -1).trim().toLowerCase();
    const type: Expression = { type: 'type', name, pos, end: scanner.at };
    return scanner.char === '[' ? type : withAccess(scanner, type);
  }
  if (scanner.take(/…/y)) return withAccess(scanner, { type: 'operation', operands: [], pos, end: scanner.at });
  const number = scanner.take(NUMBER);
  if (number) return { type: 'text', parts: [number], quoting: 'none', pos, end: scanner.at };
  return withAccess(scanner, primary(scanner) ?? scanner.fail());
}

/** In a call's brackets a comma ends the expression, so there it `takesLists` no more. */
export function expression(scanner: Scanner, takesLists: boolean = true): Expression {
  return scanner.nested(() => {
    const pos = scanner.at;
    const operands: Expression[] = [];
    const operators: string[] = [];
    let isUnary = false;
    for (;;) {
      while (scanner.skipLines().take(PREFIX)) isUnary = true;
      const last = operand(scanner);
      operands.push(last);
      const isCast = last.type === 'type' && scanner.skipBlanks().sees(OPERAND);
      if (isCast || scanner.skipBlanks().take(/\+\+|--/y)) isUnary = true;
      if (isCast) continue;
      const operator = scanner.skipBlanks().take(INFIX) ?? (takesLists ? scanner.take(/,/y) : undefined);
      if (!operator) break;
      operators.push(operator.toLowerCase());
    }
    const [only] = operands;
    const span = { pos, end: operands.at(-1)?.end ?? pos };
    if (isUnary) return { type: 'operation', operands, ...span };
    if (operators.some((operator) => operator !== ',')) return { type: 'operation', operands, operators, ...span };
    return only && operands.length === 1 ? only : { type: 'list', items: operands, ...span };
  });
}

/** One value among a command's arguments. */
export function word(scanner: Scanner): Expression {
  const pos = scanner.at;
  const splat = scanner.take(/@\w+(?![^\s;|&)}])/y);
  if (splat) return { type: 'variable', name: variableName(splat), splat: true, pos, end: scanner.at };
  const first = primary(scanner);
  if (!first) return bareWord(scanner);
  const whole = withAccess(scanner, first);
  // `$dir\a.txt` is one word, where `"dir"\a.txt` and `$(dir)\a.txt` are two.
  const goesOn = whole.type === 'variable' && scanner.sees(/[^\s;|&(){},]/y);
  return goesOn ? bareWord(scanner, whole) : whole;
}

/** An argument's value, which commas make a list. */
export function argumentValue(scanner: Scanner): Expression {
  const first = word(scanner);
  const items = [first];
  while (scanner.skipBlanks().take(/,/y)) items.push(word(scanner.skipLines()));
  return items.length === 1 ? first : { type: 'list', items, pos: first.pos, end: items.at(-1)?.end ?? first.end };
}
