import type { Span } from './spans.js';

export const MIN_RANDOM_CHARS = 20;
const MIN_HEX_CHARS = 32;
const GIT_SHA_CHARS = 40;
/** Below this score a word looks random. Identifiers score about 0.85, base62 about 0.25. */
const MAX_NATURAL_SHARE = 0.56;

/** For each letter from a to z, the letters that commonly follow it in English and in code. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxy aeilorsuy acehiklortu adeiorsu abcdefglmnpqrstvwxy aefilortu aeghilnorsu aeiotu ' +
  'abcdefglmnoprstvxz eos aeis adeilostuy abeimopu acdefgikostuv abcdfgiklmnoprstuvw aehiloprtu u ' +
  'acdegikmnorstuvy acehikopstuy acehiloprstuy abcdeilmnprst aei aehior pt nps e'
).split(' ');

/** Words that look drawn at random. Git SHAs, UUIDs, ULIDs, GitHub's node ids and labelled digests stay. */
export function findRandomWords(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (let at = 0; at <= text.length; at++) {
    const char = text[at] ?? ' ';
    if (isLower(char) || isUpper(char) || isDigit(char) || '+/_-'.includes(char)) continue;
    if (at - start >= MIN_RANDOM_CHARS && !text.endsWith('sha256:', start)) {
      spans.push(...randomParts(text.slice(start, at), start, ['/', '-', '_']));
    }
    start = at + 1;
  }
  return spans;
}

/** The random parts of a word: all of it, as in base64, or single parts, as in a path. */
function randomParts(word: string, start: number, separators: readonly string[]): Span[] {
  if (word.length < MIN_RANDOM_CHARS || isGitHubNodeId(word)) return [];
  if (isRandom(word)) return [{ start, end: start + word.length }];
  const [separator, ...finer] = separators;
  if (!separator) return [];
  const spans: Span[] = [];
  let at = start;
  for (const part of word.split(separator)) {
    spans.push(...randomParts(part, at, finer));
    at += part.length + 1;
  }
  return spans;
}

/** Such as a review thread's `PRRT_kwDO…`, which `gh api graphql` commands are full of. */
export function isGitHubNodeId(word: string): boolean {
  return word.includes('_kwDO') && /^[A-Z]{1,5}_kwDO[\w-]{8,24}$/.test(word);
}

function isRandom(word: string): boolean {
  let chars = 0;
  let pairs = 0;
  let natural = 0;
  for (const piece of word.replaceAll('-', '/').replaceAll('_', '/').replaceAll('+', '/').split('/')) {
    const hex = piece.startsWith('0x') ? piece.slice(2) : piece;
    if (consistsOf(hex, '0123456789abcdef') || consistsOf(hex, '0123456789ABCDEF')) {
      if (piece === word) return hex.length >= MIN_HEX_CHARS && hex.length !== GIT_SHA_CHARS && new Set(hex).size > 6;
      continue;
    }
    if (piece.length === 26 && piece.startsWith('01') && consistsOf(piece, '0123456789ABCDEFGHJKMNPQRSTVWXYZ'))
      continue;
    chars += piece.length;
    for (let i = 1; i < piece.length; i++) {
      pairs++;
      natural += naturalness(piece[i - 1] as string, piece[i] as string);
    }
  }
  return chars >= MIN_RANDOM_CHARS && natural < pairs * MAX_NATURAL_SHARE;
}

/** Scores how usual a pair of characters is. Shannon entropy cannot tell names from keys this short. */
function naturalness(first: string, second: string): number {
  if (isDigit(first) || isDigit(second)) return isDigit(first) && isDigit(second) ? 1 : 0;
  if (isLower(first) && isUpper(second)) return 0.3;
  if (first === second) return 1;
  return FOLLOWERS[(first.charCodeAt(0) | 32) - 97]?.includes(second.toLowerCase()) ? 1 : 0;
}

function consistsOf(word: string, alphabet: string): boolean {
  for (let i = 0; i < word.length; i++) if (!alphabet.includes(word[i] as string)) return false;
  return true;
}

function isLower(char: string): boolean {
  return char >= 'a' && char <= 'z';
}

function isUpper(char: string): boolean {
  return char >= 'A' && char <= 'Z';
}

function isDigit(char: string): boolean {
  return char >= '0' && char <= '9';
}
