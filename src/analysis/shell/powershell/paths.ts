/** Paths and wildcards as PowerShell takes them. */
import type { Arg } from '../model.js';
import { patternOf } from '../regex.js';
import type { FileTest } from '../types.js';

/** `Env:`, `HKLM:` and every other drive whose name is no letter. */
const OTHER_DRIVE = /^(?!(?:[\w.]+[\\/])?filesystem::)[A-Za-z][\w.]+:/i;
/** `C:name` depends on that drive's own location. PowerShell has no `[!a]`, and a backtick escapes a wildcard. */
const UNREADABLE = /^[A-Za-z]:(?![\\/])|::/;
const ODD_WILDCARD = /\[[!^]|[`(]/;

export const itemsOf = (arg: Arg | undefined): Arg[] => (arg ? (arg.items ?? [arg]) : []);

/** With forward slashes. A drive is written as MSYS does, `/c/`, which no system takes for a relative path. */
export function slashed(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/(?:(UNC\/)|(?=[A-Za-z]:))/i, (_, share?: string) => (share ? '//' : ''))
    .replace(/^([A-Za-z]):(?=\/)/, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** The files that a cmdlet's argument names. What lies on another provider is left out. */
export function filesIn(arg: Arg | undefined, takesWildcards: boolean): Arg[] {
  return itemsOf(arg).flatMap((item) => {
    if (item.literal !== '' && OTHER_DRIVE.test(item.literal ?? item.value)) return [];
    if (item.literal === undefined) return item;
    const path = slashed(item.literal);
    const glob = takesWildcards && /[*?[]/.test(path);
    const isKnown = !UNREADABLE.test(item.literal) && !(glob && ODD_WILDCARD.test(path.replace(/(?<![?*+@!])\(/g, '')));
    return { ...item, value: path, literal: isKnown ? path : undefined, glob };
  });
}

/** Tests a file's name or path against wildcards. Letter case never counts. */
export function like(kind: 'name' | 'path', wildcards: readonly string[]): FileTest {
  const tests = wildcards.flatMap((wildcard) => {
    const source = wildcard.replace(/\[[\w-]+\]|\*+|\W/g, (token) => {
      if (token.startsWith('*')) return '[^/]*';
      return token === '?' ? '[^/]' : token.length > 1 ? token : `\\${token}`;
    });
    const pattern = patternOf(`^${source}$`, 'i');
    return pattern ? { kind, pattern } : [];
  });
  return { kind: 'any', tests };
}

const ANCHORED = /^(?:--?[\w-]+=)?(?:[A-Za-z]:|\.{1,2}|~)\\/;
const ENDS_AS_FILE = /^[^\\]+\\(?:.*\\)?(?:[\w*[\]() -]+(?:\.[\w*-]+)+|\*+)$|^[\w-]{2,}(?:\\[\w-]{2,})+\\?$/;

/**
 * A program's argument, with forward slashes if it is a path. Only its shape can tell that from a pattern such as
 * `\bword\b`, so one in quotes must start or end as a path does.
 */
export function withPathSlashes(arg: Arg, isBare: boolean): Arg {
  const path = arg.literal;
  if (!path?.includes('\\') || /[|^+"<>\n]/.test(path)) return arg;
  const isAnchored = ANCHORED.test(path);
  if (!isAnchored && !(isBare ? !/^\\[^\\]/.test(path) : ENDS_AS_FILE.test(path))) return arg;
  // With spaces it may be a sentence that ends in a path, so only what is looked up changes.
  const value = isAnchored || !path.includes(' ') ? arg.value.replaceAll('\\', '/') : arg.value;
  return { ...arg, value, literal: slashed(path) };
}
