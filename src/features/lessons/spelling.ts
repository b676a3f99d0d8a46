/** Tells a spell fixer's work from a person's, without a dictionary. */

const MOST_CHANGED_LETTERS = 2;
/** One letter makes a shorter word into another, as with `npm` and `npx`. */
const LONG_WORD = 5;

const lettersOf = (word: string): string => [...word].sort().join('');

function countMissing(word: string, other: string): number {
  return [...other].reduce((rest, letter) => rest.replace(letter, ''), word).length;
}

/** The same letters in another order, or a longer word with the same first letter and few others changed. */
function isSameWord(a: string, b: string): boolean {
  if (a === b) return true;
  const [one, other] = [a.toLowerCase(), b.toLowerCase()];
  if (!/^[a-z]+$/.test(one + other)) return false;
  if (lettersOf(one) === lettersOf(other)) return true;
  const changed = countMissing(one, other) + countMissing(other, one);
  return one[0] === other[0] && Math.max(one.length, other.length) >= LONG_WORD && changed <= MOST_CHANGED_LETTERS;
}

export function differOnlyInSpelling(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((word, at) => isSameWord(word, b[at] ?? ''));
}
