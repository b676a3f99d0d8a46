/** Reads the scripts of `sed -i` and `perl -pi`, as far as they replace, insert and delete lines. */
import type { Substitution } from '../../new-text.js';
import { patternOf, regexSource, type Syntax } from '../regex.js';

const MAX_SCRIPT_CHARS = 8192;
const ADDRESS = /^(?:(\d+|\$)(?:,(\d+|\$))?|\/((?:\\.|[^\\/])+)\/)?\s*/s;
const SUBSTITUTE = /^s([^\w\s\\{(<[])((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)\1([gIims]*)\s*(?:;|\n|$)/s;
const INSERT = /^([aic])\s*(?:\\\n?)?((?:\\.|[^\\\n])*)/s;
const DELETE = /^d\s*(?:;|\n|$)/;

const unescaped = (letter: string): string => ({ n: '\n', t: '\t', $: '$$' })[letter] ?? letter;

/** In the syntax of `String.replace`. Perl's variables are unknown. */
function replacementOf(text: string, syntax: Syntax): string {
  return text.replace(/\\(.)|\$\{?(\d)\}?|\$&|[$@]\w+|[&$]/gs, (all, escaped?: string, group?: string) => {
    if (escaped) return /\d/.test(escaped) ? (escaped === '0' ? '$&' : `$0${escaped}`) : unescaped(escaped);
    if (syntax !== 'perl') return all.replaceAll('$', '$$$$').replace('&', '$$&');
    if (group) return `$0${group}`;
    return /^[$@]\w/.test(all) ? '\0' : all;
  });
}

/** The command at the start of `text`, without its address, and how much of the text it takes. */
function commandAt(
  text: string,
  syntax: Syntax,
): [source: string, flags: string, to: string, chars: number] | undefined {
  const [substitute, , from = '', to = '', flags = ''] = SUBSTITUTE.exec(text) ?? [];
  if (substitute) return [regexSource(from, syntax), flags.toLowerCase(), replacementOf(to, syntax), substitute.length];
  if (syntax === 'perl') return undefined;
  const [deletion] = DELETE.exec(text) ?? [];
  if (deletion) return ['^.*$', 's', '', deletion.length];
  const [insertion, verb, typed = ''] = INSERT.exec(text) ?? [];
  if (!insertion) return undefined;
  const added = typed.replace(/\\(.)|\$/gs, (all, letter?: string) => unescaped(letter ?? all));
  return ['^.*$', 's', verb === 'a' ? `$&\n${added}` : verb === 'i' ? `${added}\n$&` : added, insertion.length];
}

/** Undefined unless the whole script is understood. With `whole`, a file counts as one line. */
export function substitutionsOf(script: string, syntax: Syntax, whole: boolean): Substitution[] | undefined {
  if (script.length > MAX_SCRIPT_CHARS) return undefined;
  const found: Substitution[] = [];
  for (let rest = script.trimStart(); rest !== ''; rest = rest.trimStart()) {
    const [address = '', first, last = first, selector] = ADDRESS.exec(rest) ?? [];
    const command = commandAt(rest.slice(address.length), syntax);
    const pattern = command && patternOf(command[0], command[1]);
    const where = selector === undefined ? undefined : patternOf(regexSource(selector, syntax));
    if (!command || !pattern || (selector && !where)) return undefined;
    const [from = 1, to = -1] = [first, last].map((line) => (line === '$' ? -1 : line && Number(line)) || undefined);
    found.push({ pattern, to: command[2], lines: [from, to], where, whole });
    rest = rest.slice(address.length + command[3]);
  }
  return found;
}
