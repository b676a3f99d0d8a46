import { MAX_INLINE_CHARS } from '../limits.js';
import type { Arg } from '../model.js';

export interface Options {
  operands: Arg[];
  /** How many operands stand before `--`. Undefined without one. */
  separator: number | undefined;
  /** Names are space-separated and have no dashes: `has('r R recursive')`. */
  has(names: string): boolean;
  /** Whether every option is among the names. */
  hasOnly(names: string): boolean;
  values(names: string): Arg[];
}

export interface Grammar {
  /** Options that take a value. */
  valued?: string;
  /** Short options that take the rest of their word, if there is any, as `-i.bak` does. */
  attached?: string;
  /** The first operand ends the options. */
  ordered?: boolean;
}

/** Whether a space-separated list holds a word. Tables are strings so that loading them costs nothing. */
export function among(list: string, word: string): boolean {
  return word !== '' && !word.includes(' ') && ` ${list} `.includes(` ${word} `);
}

/** Splits arguments as getopt_long does. */
export function parseOptions(args: Arg[], { valued = '', attached = '', ordered = false }: Grammar = {}): Options {
  const operands: Arg[] = [];
  const seen = new Map<string, Arg[]>();
  const note = (name: string, value?: Arg): void => {
    if (!seen.has(name)) seen.set(name, []);
    if (value) seen.get(name)?.push(value);
  };
  let separator: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Arg;
    const text = arg.value;
    if (separator !== undefined || (ordered && operands.length > 0) || !/^-./s.test(text)) operands.push(arg);
    else if (text === '--') separator = operands.length;
    else if (text.startsWith('--')) {
      const equals = text.indexOf('=');
      if (equals > 0) note(text.slice(2, equals), tail(arg, equals + 1));
      else note(text.slice(2), among(valued, text.slice(2)) ? args[++index] : undefined);
    } else {
      for (let at = 1; at < text.length && at < MAX_INLINE_CHARS; at++) {
        const letter = text.charAt(at);
        if (!among(valued, letter) && !among(attached, letter)) note(letter);
        else {
          if (at + 1 < text.length) note(letter, tail(arg, at + 1));
          else note(letter, among(valued, letter) ? args[++index] : undefined);
          break;
        }
      }
    }
  }
  return {
    operands,
    separator,
    has: (names) => names.split(' ').some((name) => seen.has(name)),
    hasOnly: (names) => [...seen.keys()].every((name) => among(names, name)),
    values: (names) => names.split(' ').flatMap((name) => seen.get(name) ?? []),
  };
}

/** The argument without its first characters, such as the `--file=` of `--file=a`. */
export function tail(arg: Arg, start: number): Arg {
  const spans = arg.spans.map((span, index) =>
    index === 0 && start <= (arg.bare ?? 0) ? { pos: span.pos + start, end: span.end } : span,
  );
  return { ...arg, value: arg.value.slice(start), literal: arg.literal?.slice(start), spans, bare: 0 };
}

/** Too long for the text, or built from a substitution or variable that is. */
export function isLong(arg: Arg): boolean {
  return arg.value.length > MAX_INLINE_CHARS || arg.spans.slice(1).some(({ pos, end }) => end - pos > MAX_INLINE_CHARS);
}
