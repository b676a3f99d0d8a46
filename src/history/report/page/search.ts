/** Finds sessions by their data, and words what matched. */
import type { SearchData } from './contract.js';
import { type Child, element } from './dom.js';
import { wrappable } from './paths.js';

const MOST_SHOWN = 3;
/** A longer term is shown from a little before its match. */
const MOST_CHARS = 110;
const LEAD_CHARS = 30;

export interface Match {
  kind: string;
  text: string;
  /** Those of the query's words that it holds. */
  words: RegExp[];
}

/** Each session's matches, the best first. Undefined for one that lacks a word of the query. */
export function search({ texts, sessions }: SearchData, query: string): (Match[] | undefined)[] {
  const typed = new Set(query.replace(/(^|\s)\.\/(?=\S)/g, '$1').match(/\S+/g));
  const words = Array.from(typed, (word) => new RegExp(word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'giu'));
  const held = texts.map((text) => words.filter((word) => text.search(word) >= 0));
  return sessions.map((terms) => {
    const matches = Object.entries(terms).flatMap(([kind, places]) =>
      places.flatMap((at) => (held[at]?.length ? { kind, text: texts[at] ?? '', words: held[at] } : [])),
    );
    const hasAll = words.every((word) => matches.some((match) => match.words.includes(word)));
    return hasAll ? matches.sort((a, b) => b.words.length - a.words.length) : undefined;
  });
}

function excerpt({ text, words }: Match): string {
  if (text.length <= MOST_CHARS) return text;
  const first = Math.min(...words.map((word) => text.search(word)));
  const from = Math.max(0, Math.min(first - LEAD_CHARS, text.length - MOST_CHARS));
  return `${from > 0 ? '…' : ''}${text.slice(from, from + MOST_CHARS)}${from + MOST_CHARS < text.length ? '…' : ''}`;
}

function marked(text: string, words: readonly RegExp[]): Child[] {
  const spans = words.flatMap((word) => [...text.matchAll(word)]);
  const isMarked = (at: number): boolean => spans.some(({ index, 0: hit }) => at >= index && at < index + hit.length);
  let offset = 0;
  return wrappable(text, (piece) => {
    const runs: Child[] = [];
    for (let from = 0, to = 1; to <= piece.length; to++) {
      if (to < piece.length && isMarked(offset + to) === isMarked(offset + from)) continue;
      runs.push(isMarked(offset + from) ? element('mark', piece.slice(from, to)) : piece.slice(from, to));
      from = to;
    }
    offset += piece.length;
    return runs;
  });
}

/** A line for each of the best matches, and for any other that a word needs. */
export function describe(matches: readonly Match[]): Child[] {
  const firstWith = (word: RegExp): Match | undefined => matches.find(({ words }) => words.includes(word));
  const shown = matches.filter((match, at) => at < MOST_SHOWN || match.words.some((word) => firstWith(word) === match));
  const lines = shown.map((match) =>
    element('span', element('em', match.kind), ' ', element('code', ...marked(excerpt(match), match.words))),
  );
  const more = matches.length - shown.length;
  return more > 0 ? [...lines, element('em', `and ${more} more`)] : lines;
}
