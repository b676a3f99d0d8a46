/** Globs as a shell expands them. */
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { globs } from './libraries.cjs';
import type { TimeBudget } from './time-budget.js';
import { splitPath } from './typed-path.js';

const MAX_MATCHES = 2000;
/** Matching time grows as a power of the wildcards in one name. */
const MAX_STARS = 6;
const NAME_LIMIT_MS = 50;

export function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** Which entries one name matches in a shell. A name too costly to match is taken to match more, rather than less. */
function matchedBy(name: string, entries: readonly string[], budget: TimeBudget): Set<string> {
  const isCostly = (name.match(/\*+/g)?.length ?? 0) > MAX_STARS || /[?*+@!]\(/.test(name);
  const options = { nobrace: true, nonegate: true, posix: true, windows: false, flags: 's' };
  // The library would pass these on as the groups and repeats of a regular expression.
  const matcher = isCostly ? undefined : globs()(name.replace(/(?<!\\)[()|+]/g, '\\$&'), options);
  const matched = matcher && budget.run(NAME_LIMIT_MS, () => entries.filter((entry) => matcher(entry)));
  return new Set(matched ?? entries.filter((entry) => entry.startsWith('.') === name.startsWith('.')));
}

export const hasGlob = (text: string): boolean => /[*?[]|[+@!]\(/.test(text);

/** The existing paths that an absolute pattern names. Quoting is lost by now, so a name also matches itself. */
export function matches(pattern: string, budget: TimeBudget): string[] {
  const { root, names } = splitPath(pattern);
  let found = [root.slice(0, -1)];
  for (const name of names) {
    if (!hasGlob(name)) {
      found = found.map((dir) => `${dir}${sep}${name}`);
      continue;
    }
    const entries = found.flatMap((dir) => entriesOf(`${dir}${sep}`).map((entry) => ({ dir, name: entry.name })));
    const matched = matchedBy(
      name,
      entries.map((entry) => entry.name),
      budget,
    ).add(name);
    found = entries
      .filter((entry) => matched.has(entry.name))
      .slice(0, MAX_MATCHES)
      .map((entry) => `${entry.dir}${sep}${entry.name}`);
  }
  return found.filter(exists);
}
