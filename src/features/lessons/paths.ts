/** The globs of a lesson: how they are read from what someone typed, and matched. */
import { homedir } from 'node:os';
import { isAbsolute, relative, resolve } from 'node:path';
import { compileScope, flawInGlob, type Scope, tidyGlob } from '../../analysis/scope/compile.js';
import { isForeignPath } from '../../analysis/secrets/foreign-paths.js';
import { InputError } from '../../platform/errors.js';
import { unique } from '../../platform/lists.js';
import { type Project, toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { clip, oneLine } from '../../platform/text.js';
import { nativePath } from '../../platform/typed-path.js';

const MAX_GLOBS = 20;
/** With no more alternatives than these, a glob is sure to compile quickly. */
const MAX_CHOICES = 8;
const SPECIAL = /[*?[{\\]/;

export const isExclusion = (glob: string): boolean => glob.startsWith('!');

function flawIn(glob: string): string | undefined {
  const choices = glob.replace(/[^,+]/g, '').length;
  return choices > MAX_CHOICES ? `has more than ${MAX_CHOICES} commas; give several globs` : flawInGlob(glob);
}

function globFrom(typed: string, { root }: Project, cwd: string): string {
  const refuse = (flaw: string): never => {
    throw new InputError(`the path "${clip(oneLine(typed), 80)}" ${flaw}`);
  };
  const sign = /^\s*!(?!\()/.test(typed) ? '!' : '';
  const bare = nativePath(typed.trim().slice(sign.length).trim());
  if (bare === '' || /\p{Cc}/u.test(bare)) refuse(bare ? 'has a control character' : 'is empty');
  // An escape is kept from `resolve`, which on Windows would take it for a separator.
  const tidy = tidyGlob(bare).replaceAll('\\', '\0');
  const isHome = /^~([\\/]|$)/.test(bare);
  const start = isHome ? homedir() : /^[\\/]/.test(bare) ? '/' : cwd;
  const absolute = resolve(start, isHome ? `.${tidy.slice(1)}` : /^\.[\\/]?$/.test(bare) ? '.' : tidy);
  const fromRoot = relative(realPath(root), realPath(absolute));
  const glob = toPosix(fromRoot).replaceAll('\0', '\\') || '**';
  if (/^\.\.(\/|$)/.test(glob) || isAbsolute(fromRoot) || isForeignPath(glob.replaceAll('\\', '')))
    refuse('is outside the project');
  const flaw = flawIn(glob);
  return flaw ? refuse(flaw) : sign + glob;
}

/** From the project's root, and sorted, so that two clones give one lesson one id. Throws an `InputError`. */
export function globsFrom(typed: readonly string[], project: Project, cwd: string): string[] {
  if (typed.length > MAX_GLOBS) throw new InputError(`a lesson takes at most ${MAX_GLOBS} paths`);
  const globs = unique(typed.map((one) => globFrom(one, project, cwd))).sort();
  if (globs.every(isExclusion)) throw new InputError('a path with "!" only takes away; give one to take it from');
  return globs;
}

/** The folders and the name that a glob begins with, before any wildcard. */
export function plainStart(glob: string): string {
  const names = glob.split('/');
  const special = names.findIndex((name) => SPECIAL.test(name));
  return (special < 0 ? names : names.slice(0, special)).join('/');
}

/** False only if the glob cannot name the path. It goes by their plain parts, so most calls need no glob library. */
export function mayName(glob: string, path: string): boolean {
  const plainEnd = glob.split(/[*?\]}\\/"]/).at(-1) ?? '';
  return !isExclusion(glob) && path.startsWith(plainStart(glob)) && path.includes(plainEnd);
}

/** Undefined if no glob names anything. One that came by git and could be slow is left out. */
export function scopeOf(id: string, globs: readonly string[]): Scope | undefined {
  const scope = globs
    .filter((glob) => glob.replace(/^!/, '') !== '' && !flawIn(glob))
    // A route's parameter with a dash in it is a name too, as `[slug]` is.
    .map((glob) => glob.replace(/(?<=^!?|\/)\[(\w{2,}(?:-\w+)+)\](?=$|[/.])/g, '\\[$1\\]'));
  return scope.every(isExclusion) ? undefined : { id, scope, ...compileScope(scope) };
}
