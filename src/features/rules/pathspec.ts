/** Git's pathspecs, matched without git, since a line may name files that it has yet to write. */

/** Tells whether a path, from the top of the repository, is named. */
export type Selection = (path: string) => boolean;

/** A pattern without `*` as a regular expression, in which nothing repeats. */
function sourceOf(piece: string): string {
  return piece.replace(/\[([!^]?)((?:[a-z]-[a-z]|\d-\d|\w)+)\]|\W/gi, (found, not, set) => {
    if (set) return `[${not ? '^' : ''}${set}]`;
    return found === '?' ? '.' : `\\${found}`;
  });
}

/** A `*` also matches `/`. Each piece between two takes its first match, so no pattern is slow. */
function wildcard(pattern: string): Selection {
  const pieces = pattern.replaceAll('**/', '*').split('*').map(sourceOf);
  try {
    const finders = pieces.map(
      (piece, at) => new RegExp(`${at ? '' : '^'}${piece}${at < pieces.length - 1 ? '' : '$'}`, 's'),
    );
    return (path) => {
      let rest = path;
      return finders.every((finder) => {
        const found = finder.exec(rest);
        if (found) rest = rest.slice(found.index + found[0].length);
        return found;
      });
    };
  } catch {
    // A range that runs backwards matches nothing.
    return () => false;
  }
}

function naming(pattern: string, magic: string): Selection {
  const folded = (text: string): string => (magic.includes('icase') ? text.toLowerCase() : text);
  const name = folded(pattern).replace(/\/$/, '');
  const matches = /[*?[]/.test(name) && !magic.includes('literal') ? wildcard(name) : undefined;
  return (path) => name === '' || `${folded(path)}/`.startsWith(`${name}/`) || !!matches?.(folded(path));
}

/** `fromTop` turns a path that is relative to git's folder into one from the top, which itself is `''`. */
export function selectionOf(pathspecs: readonly string[], fromTop: (path: string) => string): Selection {
  const [included, excluded]: [Selection[], Selection[]] = [[], []];
  for (const pathspec of pathspecs) {
    const [, magic = '', path = pathspec] = /^:(\([^)]*\)|[/!^]*):?(.*)$/s.exec(pathspec) ?? [];
    const pattern = /\/|top/.test(magic) ? path.replace(/^\.(\/|$)/, '') : fromTop(path || '.');
    (/[!^]|exclude/.test(magic) ? excluded : included).push(naming(pattern, magic));
  }
  return (path) => (included.length === 0 || included.some((one) => one(path))) && !excluded.some((one) => one(path));
}
