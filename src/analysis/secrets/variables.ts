import { isHarmless, unlessHarmless, valuesAfter } from './harmless.js';
import { isVariable } from './names.js';
import type { Span } from './spans.js';
import { closesQuote, closingBracket, closingQuote, isQuote, valueEnd } from './values.js';

/** `NAME=`, `a.b[c]=` and make's `NAME:=`. Not `==`, `=>` or `=~ `. */
const ASSIGNMENT = /(?<![\w.%-])([\w.%-]+(?:\[[\w.-]*\]){0,4})[+?:]?=(?![=>]|~ )/g;
/** With spaces, which only a program's own syntax allows: `$env:NAME = `, `process.env.NAME = `, `ENV["NAME"] = `. */
const SPACED = /(?:\$(?:\{?env:)?|\benv\.|\benv(?:iron)?\[\\?["'])(\w+)(?:\\?["']\]|\})? {0,3}\+?= {0,3}(?=\\?["'])/gi;
/** `"NAME": "…"`, as in JSON that lists an environment, and the calls that set a variable. */
const PAIRED =
  /(?:["'](?=[A-Z][A-Z\d_]+\\?["'] ?:)|(?:[Ss]et[Ee]nv\w*|putenv|environ\.setdefault)\(\\?["'])(\w+)\\?["'] ?[:,] ?(?=\\?["'])/g;

/** Values given to any name at all, unless they are harmless. In prose only a name such as `DB_HOST` counts. */
export function findVariables(text: string, isProse: boolean): Span[] {
  const spans: Span[] = [];
  let readTo = 0;
  for (const match of text.includes('=') ? text.matchAll(ASSIGNMENT) : []) {
    const name = nameIn(match[1] as string);
    if (match.index < readTo || !name || !(isVariable(name) || (!isProse && startsWord(text, match.index)))) continue;
    const found = assigned(text, name, match.index, match.index + match[0].length);
    spans.push(...found);
    readTo = found[0]?.end ?? readTo;
  }
  if (!text.includes('"') && !text.includes("'")) return spans;
  return [...spans, ...valuesAfter(text, SPACED), ...valuesAfter(text, PAIRED)];
}

/** A flag is no name, but may have one attached: `-Ddb.user`, `-eNAME`. */
function nameIn(word: string): string | undefined {
  if (word[0] === '-') return /^-(?:[DP]|e(?=[A-Z]))([A-Za-z_].*)/.exec(word)?.[1];
  return /^[A-Za-z_]/.test(word) ? word : undefined;
}

/** False inside a URL or a path, which have their own rules. */
function startsWord(text: string, at: number): boolean {
  const before = text[at - 1] ?? ' ';
  if (before === '&') return !/:\/\/\S*$/.test(text.slice(Math.max(0, at - 300), at));
  return before <= ' ' || '"\'`=,;:({|'.includes(before);
}

function assigned(text: string, name: string, nameAt: number, start: number): Span[] {
  if (closesQuote(text, start)) return [];
  const end = text[start] === '(' ? closingBracket(text, start) + 1 : wordEnd(text, nameAt, start);
  const word = text.slice(start, end);
  const opensQuotes = isQuote(text[nameAt - 1]) && !isQuote(word[0]);
  // In `-e "NAME=two words"` the value runs to the quote; in `sh -c "NAME=x make"` it does not.
  const before = text.slice(Math.max(0, nameAt - 12), nameAt - 1);
  const quoted = (): Span => ({ start, end: Math.max(end, closingQuote(text, nameAt - 1)) });
  if (opensQuotes && /(?:-e|--env|export|set)[ =]$/.test(before)) return unlessHarmless(text, name, quoted());
  // What ends a sentence or a group is no part of the value.
  if (isHarmless(name, word.replace(/(?<=[^.,)}\]])[.,)}\]]{1,3}$/, '')) && !word.startsWith("'$")) return [];
  const found = unlessHarmless(text, name, { start, end: Math.min(end, text.length) });
  return found.length > 0 && opensQuotes && !before.endsWith('c ') ? [quoted()] : found;
}

/** A backtick before the name is Markdown's, and the next one closes it. */
function wordEnd(text: string, nameAt: number, start: number): number {
  return valueEnd(text, start, text[nameAt - 1] === '`' ? ';&|`' : ';&|');
}
