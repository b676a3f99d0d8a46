/** Tells whether a command that worked was a variant of one that failed, and what the difference was. */

import { type Step, stepsOf } from '../../analysis/checks/steps.js';
import type { Attempt, FailedCommand } from '../recording/trail.js';
import type { Trigger } from './trigger.js';

const MOST_CHANGED_WORDS = 4;

/** Flags that run fewer tests or skip the job, and so are no fix. */
const DOES_LESS =
  /^(-[tkgmhu]|-run|-short|--(grep|filter|test\w+Pattern|tests?|lib|exclude|ignore[\w-]*|deselect|skip[\w-]*|only\w*|changed|lf|last-failed|help|version|dry-run|collect-only|list\w*|no-run|fix|write|update[\w-]*|passWithNoTests|exit-zero|max-warnings|retry|retries|reruns)|-D(test|skip\w*|maven\.test\.skip))(=|$)/;
/** Words that bypass a safeguard. That is a person's decision, and never a lesson. */
const OVERRIDES =
  /^(sudo|doas|-f|--force[\w-]*|--no-verify|--no-gpg-sign|--insecure|--break-system-packages|--dangerously[\w-]*|bypass\w*|(HUSKY|\w*SKIP\w*|\w*NO_VERIFY|NODE_TLS_REJECT_UNAUTHORIZED)=.*)$/;
/** Flags that change only the output, so they cannot have fixed a failure. */
const ONLY_REPORTS = /^(--|-v+|-[qsx]|--(verbose|quiet|silent|debug|reporter|tb|(no-)?colou?r)(=.*)?)$/;
/** Words that install or look up a program: `pip install pytest` does not run `pytest`. */
const FETCHES = /^(install|i|add|show|info|search|which|type|man)$/;
/** Wrappers that set up an environment. Any other that turns a failure into a pass only hides it. */
const SETS_UP =
  /^(\w+=.*|env|export|source|\.|nvm|conda|uv|poetry|pdm|hatch|pipenv|python[\d.]*|bundle|npx|pnpm|yarn|bunx?|mise|nix|direnv|docker|xvfb-run)$/;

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

const nameOf = (word: string = ''): string => word.slice(word.lastIndexOf('/') + 1);
const isAlike = (a: string, b: string): boolean => a.includes(b) || b.includes(a);

/** Whether two scripts do one job: `start` and `dev`, or `migrate` and `db:migrate`. */
function isSameScript(a: readonly string[], b: readonly string[]): boolean {
  const parts = (head: readonly string[]): string[] =>
    (head.slice(1).findLast((word) => word !== 'run') ?? '')
      .replace(/^(start|serve)$/, 'dev')
      .split(/[:_-]/)
      .filter((part) => part.length > 2);
  return parts(a).some((part) => parts(b).some((other) => isAlike(part, other)));
}

/** The same arguments behind another program or wrapper: `python` and `python3`, `pytest` and `uv run pytest`. */
function otherLauncher(a: Step, b: Step, { stumble, check }: FailedCommand): Variant | undefined {
  const shared = sharedEnd(a.words, b.words);
  const [from, to] = [a.words.slice(0, a.words.length - shared), b.words.slice(0, b.words.length - shared)];
  if (shared === 0 || from[0] === to[0] || from.length + to.length > MOST_CHANGED_WORDS) return undefined;
  const [was, now] = [nameOf(a.words[0]), nameOf(b.words[0])];
  // If the command did start, only another way to start the same program counts.
  if (
    !stumble &&
    !(from.length > 0 ? isAlike(was, now) || (check && SETS_UP.test(now)) : SETS_UP.test(b.words[0] ?? ''))
  )
    return undefined;
  if (to.some((word) => FETCHES.test(word) && !from.includes(word))) return undefined;
  const rest = a.words.slice(from.length);
  const kept =
    from.length > 0 && to.length > 0 && stumble === 'not-found'
      ? []
      : headOf(rest).filter((word, at) => (at === 0 ? !isFlag(word) : isPlain(word)));
  return variant([...from, ...kept], [...to, ...kept]);
}

function otherFlags(a: Step, b: Step, { stumble }: FailedCommand): Variant | undefined {
  const head = headOf(a.words);
  const [removed, added] = [without(a.words, b.words), without(b.words, a.words)];
  if (head.some((word, at) => b.words[at] !== word) || removed.length + added.length > MOST_CHANGED_WORDS)
    return undefined;
  const namesMore = added.some(
    (word) => !isFlag(word) && /\/|\.[a-z]+$/.test(word) && !/config|\.(json|toml|ya?ml|ini)$/.test(word),
  );
  const narrows = namesMore || added.some((word) => DOES_LESS.test(word));
  if (removed.length === 0 && added.every((word) => ONLY_REPORTS.test(word))) return undefined;
  if (narrows || !isFlag(removed[0] ?? added.find((word) => word !== '--') ?? '') || (removed.length > 0 && !stumble))
    return undefined;
  const has = removed.filter((word) => isFlag(word) && word !== '--');
  return variant(head, [...head, ...added], {
    has,
    lacks: has.length > 0 ? [] : added.filter((word) => word !== '--'),
  });
}

function between(a: Step, b: Step, failure: FailedCommand, success: Attempt): Variant | undefined {
  if (without(b.words, a.words).some((word) => OVERRIDES.test(word))) return undefined;
  if (failure.check && success.check && failure.check !== success.check) return undefined;
  const head = headOf(a.words);
  const sameHead = String(head) === String(headOf(b.words));
  if (a.dir !== b.dir) {
    const misplaced =
      failure.stumble === 'wrong-directory' ||
      failure.stumble === 'missing-script' ||
      String(a.words) === String(b.words);
    return sameHead && misplaced && (failure.stumble || !failure.check)
      ? variant(head, head, { dir: a.dir }, b.dir)
      : undefined;
  }
  const found = otherLauncher(a, b, failure) ?? otherFlags(a, b, failure);
  if (found || sameHead || !failure.stumble || failure.stumble === 'wrong-directory') return found;
  // Both are cut to their first words, which must still show the job and not only a wrapper.
  if (b.words.length > a.words.length && sharedEnd(a.words, b.words) > 1) return undefined;
  // Another script or runner for the same job: `npm run tests` and `npm test`.
  const sameJob =
    (failure.check !== undefined && failure.check === success.check) ||
    (failure.stumble === 'missing-script' && a.words[0] === b.words[0] && isSameScript(head, headOf(b.words)));
  return sameJob ? variant(head, headOf(b.words)) : undefined;
}

export function variantOf(failure: FailedCommand, success: Attempt): Variant | undefined {
  // Where only the status showed the failure, a pipe or a later command may merely have hidden it.
  if (!failure.stumble && !success.check && /[|;]/.test(success.command)) return undefined;
  const [failed, worked] = [stepsOf(failure.command, failure.dir), stepsOf(success.command, success.dir)];
  const differing = (steps: Step[], others: Step[]): Step[] =>
    steps.filter((step) => !others.some((other) => JSON.stringify(other) === JSON.stringify(step)));
  const [from, to] = [differing(failed, worked), differing(worked, failed)];
  // With several commands changed, there is no telling which change helped.
  const found =
    from.length === 1 && to.length === 1 && from[0] && to[0] ? between(from[0], to[0], failure, success) : undefined;
  const isWhole = found?.works.words.some((word) => !/^\w+=/.test(word));
  return found && isWhole && !/\[masked]|…|~/.test(JSON.stringify(found)) ? found : undefined;
}
