/** Matches paths against scopes, in bounded time. Paths are resolved, and relative to the project's root. */
import { clip } from '../../platform/text.js';
import { noteOverrun, TimeBudget } from '../../platform/time-budget.js';
import type { Intent } from './intent.js';
import { compileScope } from './scope.js';

/** For a whole scope, for one glob of a scope that was too slow, and for all that one question takes. */
const SCOPE_LIMIT_MS = 100;
const GLOB_LIMIT_MS = 25;
const QUESTION_LIMIT_MS = 300;

type Compiled = Pick<Intent, 'include' | 'exclude'>;

/** The globs that are left of a scope that was too slow. A report or an import asks about it many times. */
const quickGlobs = new WeakMap<Intent, string[]>();

export const scopeBudget = (): TimeBudget => new TimeBudget(QUESTION_LIMIT_MS);

function covered({ include, exclude }: Compiled, paths: readonly string[]): string[] {
  const [included, excluded] = [include, exclude].map((source) => (source ? new RegExp(source, 's') : undefined));
  return paths.filter((path) => (included?.test(path.normalize()) ?? true) && !excluded?.test(path.normalize()));
}

const isExclusion = (glob: string): boolean => glob.startsWith('!');
const wildcardsIn = (glob: string): number => glob.replace(/[^*,+]/g, '').length;

/** The paths that one glob names, with or without its `!`. Undefined if it ran out of time. */
export function namedBy(glob: string, paths: readonly string[], budget: TimeBudget): string[] | undefined {
  const { include, exclude } = compileScope([glob]);
  return budget.run(GLOB_LIMIT_MS, () => covered({ include: include ?? exclude }, paths));
}

/** How messages name a glob. */
export function globTitle({ id }: Intent, glob: string): string {
  return `the scope ${clip(glob, 120)} of ${id}`;
}

/**
 * A glob that runs out of time matches nothing, which is nearly always the answer that it was working towards.
 * Plain globs go first, so that they still count. An exclusion that there was no time to try takes everything away.
 */
function coveredGlobByGlob(intent: Intent, paths: readonly string[], budget: TimeBudget): string[] {
  const globs = quickGlobs.get(intent) ?? intent.scope.toSorted((a, b) => wildcardsIn(a) - wildcardsIn(b));
  const included = new Set(intent.include ? [] : paths);
  const excluded = new Set<string>();
  const slow: string[] = [];
  for (const glob of globs) {
    const untried = isExclusion(glob) ? paths : [];
    const named = budget.isSpent ? untried : namedBy(glob, paths, budget);
    for (const path of named ?? []) (isExclusion(glob) ? excluded : included).add(path);
    if (!named) slow.push(glob);
  }
  quickGlobs.set(
    intent,
    globs.filter((glob) => !slow.includes(glob)),
  );
  if (slow[0]) noteOverrun(`${globTitle(intent, slow[0])} ran out of time, so it matched nothing. Simplify the glob`);
  return paths.filter((path) => included.has(path) && !excluded.has(path));
}

/** Those of `paths` that lie in the intent's scope. */
export function ownedAmong(intent: Intent, paths: readonly string[], budget: TimeBudget = scopeBudget()): string[] {
  if (paths.length === 0 || !(intent.include || intent.exclude)) return [...paths];
  const owned = quickGlobs.has(intent) ? undefined : budget.run(SCOPE_LIMIT_MS, () => covered(intent, paths));
  return owned ?? coveredGlobByGlob(intent, paths, budget);
}

export function owns(intent: Intent, path: string): boolean {
  return ownedAmong(intent, [path]).length > 0;
}

/** Those of `intents` whose scope covers the path. */
export function ownersAmong(intents: readonly Intent[], path: string): Intent[] {
  const budget = scopeBudget();
  return (
    budget.run(SCOPE_LIMIT_MS, () => intents.filter((intent) => covered(intent, [path]).length > 0)) ??
    intents.filter((intent) => ownedAmong(intent, [path], budget).length > 0)
  );
}
