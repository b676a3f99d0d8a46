import { globs } from '../../platform/libraries.cjs';
import { firstSlowToCompile } from '../../platform/regex-trial.js';

/** A set of the project's paths, as an intent owns or a rule names. */
export interface Scope {
  /** Of what has the scope, for messages. */
  id: string;
  /** The globs, as people read them. */
  scope: string[];
  /** The same as regular expressions, so that a hook needs no glob library. No `include` covers everything. */
  include?: string;
  exclude?: string;
}

const MAX_GLOB_CHARS = 300;
/** Matching time grows as a power of the wildcards in one name. */
const MAX_STARS_IN_NAME = 4;
const MAX_GLOBSTARS = 4;
/** A scope with no more alternatives and globs than these is sure to compile quickly. */
const MAX_PLAIN_CHOICES = 8;
const MAX_PLAIN_GLOBS = 100;
const ESCAPED_BRACKETS = /((?:\\[[(]){1,2}[^\\/\])]*(?:\\[\])]){1,2})/;

/** A backslash parts folders, unless it escapes a bracket: `app\[id]\**` and `app/\[id\]/**` name the same files. */
export function withForwardSlashes(glob: string): string {
  const hasSeparators = /\\(?![[\]()])/.test(glob);
  if (!hasSeparators && glob.includes('/')) return glob;
  const parts = glob.split(ESCAPED_BRACKETS).map((part, at) => (at % 2 ? part : part.replaceAll('\\', '/')));
  // In `app\[id\]\**`, one backslash does both.
  const isWholeName = (at: number): boolean => hasSeparators && !!parts[at - 1] && /^(\/|$)/.test(parts[at + 1] ?? '');
  return parts
    .map((part, at) => (at % 2 && isWholeName(at) && !parts[at - 1]?.endsWith('/') ? `/${part}` : part))
    .join('');
}

/** Forward slashes, from the project's root, however it was typed. */
export function tidyGlob(typed: string): string {
  const text = typed
    .trim()
    .normalize()
    .replace(/^[“‘](.*)[”’]$/, '$1');
  const negated = text.startsWith('!') && !text.startsWith('!(');
  const path = withForwardSlashes((negated ? text.slice(1) : text).trim())
    .replace(/\/{2,}/g, '/')
    .replace(/^(\.?\/)+/, '');
  return `${negated ? '!' : ''}${path === '' || path === '.' ? '**' : path}`;
}

/** Why a tidied glob cannot be used. */
export function flawInGlob(glob: string): string | undefined {
  const names = glob.split('/');
  if (/^!?[A-Za-z]:\//.test(glob)) return 'is an absolute path; give it from the root of the project';
  if (glob.length > MAX_GLOB_CHARS) return `is longer than ${MAX_GLOB_CHARS} characters`;
  if (names.some((name) => (name.match(/\*+/g)?.length ?? 0) > MAX_STARS_IN_NAME)) {
    return `has more than ${MAX_STARS_IN_NAME} * in one name`;
  }
  return names.filter((name) => name === '**').length > MAX_GLOBSTARS ? `has more than ${MAX_GLOBSTARS} **` : undefined;
}

/** A name without a wildcard at its end may be a folder, and then covers all below it. */
function sourcesOf(glob: string): string[] {
  // Round brackets are folder names, as in `app/(shop)/`, far more often than they are alternatives.
  // So is a whole name in square ones, as in `app/[id]/`.
  const bare = glob
    .replace(/\/$/, '')
    .replace(/(?<!\\)[()|]/g, '\\$&')
    .replace(/(?<=^|\/)\[+(\.{3}[\w-]+|[A-Za-z_]\w+)\]+(?=$|[/.])/g, (name) => name.replace(/[[\].]/g, '\\$&'));
  const forms =
    glob.endsWith('/') || !bare.slice(bare.lastIndexOf('/') + 1).includes('*') ? [bare, `${bare}/**`] : [bare];
  return forms.map(
    (form) => globs().makeRe(form, { dot: true, nonegate: true, noextglob: true, windows: false }).source,
  );
}

export function compileScope(scope: readonly string[]): Pick<Scope, 'include' | 'exclude'> {
  const source = (globs: string[]): string | undefined => globs.flatMap(sourcesOf).join('|') || undefined;
  return {
    include: source(scope.filter((glob) => !glob.startsWith('!'))),
    exclude: source(scope.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))),
  };
}

const choicesIn = (glob: string): number => glob.replace(/[^,+]/g, '').length;

/** The first scope that cannot be compiled in time, and the glob that is most likely why. */
export function firstTooIntricate<S extends Scope>(all: readonly S[]): { owner: S; glob: string } | undefined {
  const doubtful = all.filter(
    ({ scope }) => scope.length > MAX_PLAIN_GLOBS || choicesIn(scope.join('')) > MAX_PLAIN_CHOICES,
  );
  const sourcesIn = ({ include, exclude }: Scope): string[] => [include ?? [], exclude ?? []].flat();
  const slow = firstSlowToCompile(doubtful.flatMap(sourcesIn));
  const owner = doubtful.find((one) => slow !== undefined && sourcesIn(one).includes(slow));
  return owner && { owner, glob: owner.scope.reduce((a, b) => (choicesIn(b) > choicesIn(a) ? b : a)) };
}
