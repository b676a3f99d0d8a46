import { NAME_HINTS, secrecyOf } from './names.js';
import { hasAny, type Span } from './spans.js';
import { closesQuote, closingQuote, isQuote, secretIn, valueEnd } from './values.js';

const SIGNS = [':=', '=>', '?=', '==', '=~', '::', ':/', '=', ':', ','];
const NOT_ASSIGNING = ['==', '=~', '::', ':/'];

/** A name and what follows it. */
interface Assignment {
  name: string;
  nameAt: number;
  /** As in `"name": x`. */
  isNameQuoted: boolean;
  /** Empty where only space separates name and value. */
  sign: string;
  valueAt: number;
}

/**
 * Values given to secret names: `NAME=x`, `"name": "x"`, `name: x`, `--name x`, `PASSWORD 'x'`.
 * Scanned by hand, so that a command that only mentions `auth/token.ts` compiles no regex.
 */
export function findAssignments(text: string): Span[] {
  const spans: Span[] = [];
  let nameAt = 0;
  for (let at = 0; at < text.length; at++) {
    if (isNameChar(text[at] as string)) continue;
    const name = text.slice(nameAt, at);
    const assignment = name && hasAny(name.toLowerCase(), NAME_HINTS) ? assignmentAt(text, name, nameAt) : undefined;
    const found = assignment ? secretIn(text, assignment.valueAt, assignedEnd(text, assignment)) : [];
    spans.push(...found);
    // A masked value is skipped. One that stays, such as `$(...)`, may hold assignments of its own.
    at = Math.max(at, (found[0]?.end ?? 0) - 1);
    nameAt = at + 1;
  }
  return spans;
}

function isNameChar(char: string): boolean {
  return (char >= 'a' && char <= 'z') || (char >= 'A' && char <= 'Z') || '0123456789_.-'.includes(char);
}

function assignmentAt(text: string, name: string, nameAt: number): Assignment | undefined {
  let at = nameAt + name.length;
  // A form's field, as in `user[password]=x`.
  if (text[at] === ']' && text[nameAt - 1] === '[') at++;
  if (text.startsWith('\\"', at)) at++;
  const isNameQuoted = text[at] === '"' || text[at] === "'";
  if (isNameQuoted) at += text[at + 1] === ']' ? 2 : 1;
  const signAt = skipSpace(text, at);
  const sign = SIGNS.find((candidate) => text.startsWith(candidate, signAt)) ?? '';
  const valueAt = skipSpace(text, signAt + sign.length);
  if (valueAt === at || valueAt === text.length || NOT_ASSIGNING.includes(sign)) return undefined;
  // `TOKEN= make` assigns nothing, and a comma parts a flag from its value only in a list of strings.
  if (sign === '=' && signAt === at && valueAt > at + 1) return undefined;
  if (sign === ',' && !(isNameQuoted && name.startsWith('-'))) return undefined;
  if (sign === '' && !name.startsWith('-') && name.toLowerCase() !== 'password') return undefined;
  return { name, nameAt, isNameQuoted, sign: sign === ',' ? '' : sign, valueAt };
}

function skipSpace(text: string, from: number): number {
  let at = from;
  while (text[at] === ' ' || text[at] === '\t' || text.startsWith('\\\n', at)) at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Where the secret that follows a name ends; `valueAt` if none follows. */
function assignedEnd(text: string, { name, nameAt, isNameQuoted, sign, valueAt }: Assignment): number {
  const first = text[valueAt] as string;
  const before = text[nameAt - 1];
  const isQuoted = isQuote(first) || text.startsWith('\\"', valueAt);
  if (sign === '' && (name.startsWith('-') ? '-<>'.includes(first) : !isQuoted || isNameQuoted)) return valueAt;
  const secrecy = secrecyOf(name);
  if (secrecy === 'none' || closesQuote(text, valueAt)) return valueAt;
  // OpenSSL's `-pass` names a source, and has its own rule.
  if (sign === '') return name === '-pass' && text.includes('openssl') ? valueAt : valueEnd(text, valueAt);
  if (text.startsWith('"""', valueAt)) return Math.min(indexOrEnd(text, '"""', valueAt + 3) + 3, text.length);
  if (sign === ':') {
    // A URL's user part and the Authorization header have their own rules.
    if (text.endsWith('://', nameAt) || name.toLowerCase().endsWith('authorization')) return valueAt;
    // Neither `test:token:unit` nor `${TOKEN:+set}` assigns.
    if (before === ':' || (text.endsWith('${', nameAt) && first !== '=' && first !== '-')) return valueAt;
    if (secrecy === 'weak' && !(isQuoted && (isNameQuoted || name !== name.toUpperCase()))) return valueAt;
    if (isQuoted) return valueEnd(text, valueAt);
    if (text.endsWith('${', nameAt)) return text[valueAt + 1] === '}' ? valueAt : valueEnd(text, valueAt, '}');
    if (first === '{' || first === '[') return valueAt;
    if (startsLine(text, nameAt)) return yamlEnd(text, nameAt, valueAt);
  }
  // In `-e "PASSWORD=two words"` the value runs to the quote; in `sh -c "TOKEN=x make"` it does not.
  if (isQuote(before) && !isNameQuoted && !isQuoted && first !== '$' && !text.endsWith('c ', nameAt - 1)) {
    return closingQuote(text, nameAt - 1);
  }
  return valueEnd(text, valueAt, isNameQuoted ? ',}' : ';&|');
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
