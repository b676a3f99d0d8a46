/** Globs as a shell expands them. */
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { parse, sep } from 'node:path';
import { globs } from './libraries.cjs';

const MAX_MATCHES = 2000;
/** Matching time grows as a power of the wildcards in one name. */
const MAX_STARS = 6;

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

/** Matches one name as a shell does. A pattern too costly to match is taken to match more, rather than less. */
function matcherOf(name: string): (entry: string) => boolean {
  const isCostly = (name.match(/\*+/g)?.length ?? 0) > MAX_STARS || /[?*+@!]\(/.test(name);
  const pattern = isCostly ? name.replace(/^(\.?).*/s, '$1*') : name;
  return globs()(pattern, { nobrace: true, nonegate: true, posix: true, windows: false, flags: 's' });
}

export const hasGlob = (text: string): boolean => /[*?[]|[+@!]\(/.test(text);

/** The existing paths that an absolute pattern names. Quoting is lost by now, so a name also matches itself. */
export function matches(pattern: string): string[] {
  const { root } = parse(pattern);
  let found = [root.slice(0, -1)];
  for (const name of pattern.slice(root.length).split('/')) {
    const matcher = hasGlob(name) ? matcherOf(name) : undefined;
    const namesIn = (dir: string): string[] =>
      matcher
        ? entriesOf(`${dir}${sep}`)
            .map((entry) => entry.name)
            .filter((one) => one === name || matcher(one))
        : [name];
    found = found.flatMap((dir) => namesIn(dir).map((one) => `${dir}${sep}${one}`)).slice(0, MAX_MATCHES);
  }
  return found.filter(exists);
}
