/** Globs as a shell expands them. */
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { parse, sep } from 'node:path';

const MAX_MATCHES = 2000;
/** Matching time grows as a power of the wildcards in one name. */
const MAX_STARS = 6;
const TOKEN = /[?*+@!]\(.*\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\*+|[?.+^${}()|[\]\\]/g;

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

/** What is not understood matches more rather than less. */
function sourceOf(token: string): string {
  if (token.startsWith('*') || /^.\(/.test(token)) return '.*';
  if (token.length === 1) return token === '?' ? '.' : `\\${token}`;
  const [, negated, members] = /^\[([!^]?)((?:a-z|A-Z|0-9|[\w.])+)\]$/.exec(token) ?? [];
  return members ? `[${negated ? '^' : ''}${members}]` : '.';
}

function matcherOf(name: string): RegExp {
  const source = name.replace(TOKEN, sourceOf);
  return new RegExp(
    `^${name.startsWith('.') ? '' : '(?!\\.)'}${source.split('.*').length > MAX_STARS + 1 ? '.*' : source}$`,
    's',
  );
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
            .filter((one) => one === name || matcher.test(one))
        : [name];
    found = found.flatMap((dir) => namesIn(dir).map((one) => `${dir}${sep}${one}`)).slice(0, MAX_MATCHES);
  }
  return found.filter(exists);
}
