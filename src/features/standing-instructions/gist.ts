/** Tells whether two sentences give the same instruction, by the words that carry it. */
import { plainWords } from '../../analysis/instructions/wording.js';

/** Word stems. One for what is not wanted has a minus before it. */
export type Gist = ReadonlySet<string>;

const FILLER = new Set(
  `a about again all already also always an and any anymore are as asked at be before btw but by can could did directly do ever
  every for forward from future going have henceforth here how i id in into is it ive just last let lets like make many me moving
  must my need next of ok on only or our please prefer really remember repo rule said should so sure tell than that the this
  time times to told use used uses using want we when whenever will with would you your`.split(/\s+/),
);
const AGAINST = new Set('never dont not no stop quit avoid instead rather over cant shouldnt'.split(' '));
const CLAUSE_END = new Set([',', 'but', 'always']);
/** The share of their words that two long sentences must have in common. */
const MIN_SHARED = 0.7;

const stem = (word: string): string =>
  word.length > 3 ? word.replace(/(?:ing|ed|(?<!s)s)$/, '').replace(/e$|(?<=([^s]))\1$/, '') : word;

export function gistOf(sentence: string): Gist {
  // Here code counts as words, and Markdown's escapes do not.
  const words = plainWords(sentence.replace(/&#\d+;|[`"“”'’\\@<\u200b]/g, ''))
    .replace(/\byou keep\b/g, 'stop')
    .replace(/\bdont forget\b|^no ,/g, '');
  const gist = new Set<string>();
  let sign = '';
  for (const word of words.split(' ')) {
    if (CLAUSE_END.has(word)) sign = '';
    else if (AGAINST.has(word)) sign = '-';
    else if (word !== '' && !FILLER.has(word)) gist.add(sign + stem(word.replace(/^-+/, '')));
  }
  return gist;
}

const isAgainst = (word: string): boolean => word.startsWith('-');

/** One says what the other does, with a few words more or fewer. "Use pnpm" is "use pnpm, not npm", and not its reverse. */
export function isAlike(a: Gist, b: Gist): boolean {
  const [fewer, more] = a.size <= b.size ? [[...a], b] : [[...b], a];
  const shared = fewer.filter((word) => more.has(word)).length;
  if (shared === 0) return false;
  if (shared < fewer.length) {
    const contradicts = fewer.some((word) => !more.has(word) && more.has(isAgainst(word) ? word.slice(1) : `-${word}`));
    return !contradicts && shared / (a.size + b.size - shared) >= MIN_SHARED;
  }
  if (2 * shared < more.size) return false;
  // "Never push" is not "never force push".
  return shared > 1 || more.size === 1 || [...more].filter(isAgainst).length === 1;
}
