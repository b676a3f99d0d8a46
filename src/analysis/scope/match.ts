/** Matches paths against scopes, in bounded time. Paths are resolved, and relative to the project's root. */
import { clip } from '../../platform/text.js';
import { noteOverrun, TimeBudget } from '../../platform/time-budget.js';
import { compileScope, type Scope } from './compile.js';

/** For a whole scope, for one glob of a scope that was too slow, and for all that one question takes. */
const SCOPE_LIMIT_MS = 100;
const GLOB_LIMIT_MS = 25;
const QUESTION_LIMIT_MS = 300;

type Compiled = Pick<Scope, 'include' | 'exclude'>;

/** The globs that are left of a scope that was too slow. A report or an import asks about it many times. */
const quickGlobs = new WeakMap<Scope, string[]>();

export const scopeBudget = (): TimeBudget => new TimeBudget(QUESTION_LIMIT_MS);

const compiled = new WeakMap<Compiled, (RegExp | undefined)[]>();

function covered(scope: Compiled, paths: readonly string[]): string[] {
  if (!compiled.has(scope)) {
    compiled.set(
      scope,
      [scope.include, scope.exclude].map((source) => (source ? new RegExp(source, 's') : undefined)),
    );
  }
  const [included, excluded] = compiled.get(scope) ?? [];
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
export function globTitle({ id }: Scope, glob: string): string {
  return `the scope ${clip(glob, 120)} of ${id}`;
}

/**
 * A glob that runs out of time matches nothing, which is nearly always the answer that it was working towards.
 * Plain globs go first, so that they still count. An exclusion that there was no time to try takes everything away.
 */
function coveredGlobByGlob(owner: Scope, paths: readonly string[], budget: TimeBudget): string[] {
  const globs = quickGlobs.get(owner) ?? owner.scope.toSorted((a, b) => wildcardsIn(a) - wildcardsIn(b));
  const included = new Set(owner.include ? [] : paths);
  const excluded = new Set<string>();
  const slow: string[] = [];
  for (const glob of globs) {
    const untried = isExclusion(glob) ? paths : [];
    const named = budget.isSpent ? untried : namedBy(glob, paths, budget);
    for (const path of named ?? []) (isExclusion(glob) ? excluded : included).add(path);
    if (!named) slow.push(glob);
  }
  quickGlobs.set(
    owner,
    globs.filter((glob) => !slow.includes(glob)),
  );
  if (slow[0]) noteOverrun(`${globTitle(owner, slow[0])} ran out of time, so it matched nothing. Simplify the glob`);
  return paths.filter((path) => included.has(path) && !excluded.has(path));
}

/** Those of `paths` that lie in the scope. */
export function ownedAmong(owner: Scope, paths: readonly string[], budget: TimeBudget = scopeBudget()): string[] {
  if (paths.length === 0 || !(owner.include || owner.exclude)) return [...paths];
  const owned = quickGlobs.has(owner) ? undefined : budget.run(SCOPE_LIMIT_MS, () => covered(owner, paths));
  return owned ?? coveredGlobByGlob(owner, paths, budget);
}

export function owns(owner: Scope, path: string): boolean {
  return ownedAmong(owner, [path]).length > 0;
}

/** For each of many scopes, those of `paths` that lie in it. */
export function ownedByEach(owners: readonly Scope[], paths: readonly string[]): string[][] {
  if (owners.length === 0 || paths.length === 0) return owners.map(() => []);
  const budget = scopeBudget();
  return (
    budget.run(SCOPE_LIMIT_MS, () => owners.map((owner) => covered(owner, paths))) ??
    owners.map((owner) => ownedAmong(owner, paths, budget))
  );
}

/** Those of `owners` whose scope covers the path. */
export function ownersAmong<S extends Scope>(owners: readonly S[], path: string): S[] {
  const owned = ownedByEach(owners, [path]);
  return owners.filter((_, at) => owned[at]?.length);
}
