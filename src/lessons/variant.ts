/** Tells whether a command that worked was a variant of one that failed, and what the difference was. */
import type { Attempt, Setback } from '../projections/trail.js';
import { type Step, stepsOf, type Trigger } from './steps.js';

const MOST_CHANGED_WORDS = 4;

export interface Variant {
  trigger: Trigger;
  /** Both cut down to the words that matter. */
  fails: Step;
  works: Step;
}

const isFlag = (word: string): boolean => word.startsWith('-');
const isPlain = (word: string): boolean => /^[a-z][\w:.-]*$/i.test(word) && !/\.\w+$/.test(word);
const without = (words: readonly string[], others: readonly string[]): string[] =>
  words.filter((word) => !others.includes(word));

/** The program and its subcommands: `npm run build` of `npm run build -- --watch src/a.ts`. */
function headOf(words: readonly string[]): string[] {
  const end = words.findIndex((word, at) => at > 0 && !isPlain(word));
  return words.slice(0, Math.min(3, end < 0 ? words.length : end));
}

function sharedEnd(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < a.length && count < b.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

function variant(starts: string[], works: string[], more: Partial<Trigger> = {}, worksIn: string = ''): Variant {
  const trigger = { starts, has: [], lacks: [], ...more };
  return {
    trigger,
    fails: { words: [...starts, ...trigger.has], dir: trigger.dir ?? '' },
    works: { words: works, dir: worksIn },
  };
}

/** The same arguments behind another program or wrapper: `python` and `python3`, `pytest` and `uv run pytest`. */
function otherFront(a: Step, b: Step, { stumble }: Setback): Variant | undefined {
  const shared = sharedEnd(a.words, b.words);
  const [from, to] = [a.words.slice(0, a.words.length - shared), b.words.slice(0, b.words.length - shared)];
  if (shared === 0 || from[0] === to[0] || from.length + to.length > MOST_CHANGED_WORDS) return undefined;
  const rest = a.words.slice(from.length);
  const kept =
    from.length > 0 && to.length > 0 && stumble === 'not-found'
      ? []
      : headOf(rest).filter((word, at) => (at === 0 ? !isFlag(word) : isPlain(word)));
  return variant([...from, ...kept], [...to, ...kept]);
}

function otherFlags(a: Step, b: Step, { stumble }: Setback): Variant | undefined {
  const head = headOf(a.words);
  const [removed, added] = [without(a.words, b.words), without(b.words, a.words)];
  if (head.some((word, at) => b.words[at] !== word) || removed.length + added.length > MOST_CHANGED_WORDS)
    return undefined;
  // Fewer files, or a filter that leaves the failing test out, is no cure.
  const narrows = added.some((word) =>
    /^(-t|-k|-g|-run|--grep|--filter|--test\w+Pattern|--exclude|--ignore|--no-verify|--force|-f)(=|$)/.test(word),
  );
  if (narrows || !isFlag(removed[0] ?? added[0] ?? '') || (removed.length > 0 && !stumble)) return undefined;
  const has = removed.filter(isFlag);
  return variant(head, [...head, ...added], {
    has,
    lacks: has.length > 0 ? [] : added.filter((word) => word !== '--'),
  });
}

function between(a: Step, b: Step, setback: Setback, success: Attempt): Variant | undefined {
  const head = headOf(a.words);
  const sameHead = String(head) === String(headOf(b.words));
  if (a.dir !== b.dir) {
    const misplaced =
      setback.stumble === 'wrong-directory' ||
      setback.stumble === 'missing-script' ||
      String(a.words) === String(b.words);
    return sameHead && misplaced && (setback.stumble || !setback.check)
      ? variant(head, head, { dir: a.dir }, b.dir)
      : undefined;
  }
  const found = otherFront(a, b, setback) ?? otherFlags(a, b, setback);
  if (found || sameHead || !setback.stumble || setback.stumble === 'wrong-directory') return found;
  // Another script or runner for the same job: `npm run tests` and `npm test`.
  const sameJob =
    (setback.check !== undefined && setback.check === success.check) ||
    (setback.stumble === 'missing-script' && a.words[0] === b.words[0]);
  return sameJob ? variant(head, headOf(b.words)) : undefined;
}

export function variantOf(setback: Setback, success: Attempt): Variant | undefined {
  const [failed, worked] = [stepsOf(setback.command, setback.dir), stepsOf(success.command, success.dir)];
  const differing = (steps: Step[], others: Step[]): Step[] =>
    steps.filter((step) => !others.some((other) => JSON.stringify(other) === JSON.stringify(step)));
  const [from, to] = [differing(failed, worked), differing(worked, failed)];
  // With several commands changed, there is no telling which change helped.
  const found =
    from.length === 1 && to.length === 1 && from[0] && to[0] ? between(from[0], to[0], setback, success) : undefined;
  return found && !/\[masked]|…|~/.test(JSON.stringify(found)) ? found : undefined;
}
