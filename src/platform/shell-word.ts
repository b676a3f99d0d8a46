/** PowerShell takes the typographic ones for a single quote too. */
const SINGLE_QUOTES = /['‘’‚‛]+/g;

/**
 * `text` as one word for a POSIX shell, in quotes where it needs them. Where it can, it is spelled so that fish and
 * PowerShell read it alike, since a command that we print may be given to either.
 */
export function shellWord(text: string): string {
  if (/^[\w./:+-][\w./:@+-]*$/.test(text)) return text;
  if (text.search(SINGLE_QUOTES) >= 0 && !/["“”„$`\\!]/.test(text)) return `"${text}"`;
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** `text` as one string for PowerShell. */
export function powershellWord(text: string): string {
  return `'${text.replace(SINGLE_QUOTES, (quotes) => quotes.replace(/./g, '$&$&'))}'`;
}

/**
 * An absolute POSIX path as one word for a POSIX shell, fish and PowerShell alike. They escape a quote in different
 * ways, but all join quoted pieces into one word if it begins outside the quotes.
 */
export function portablePath(path: string): string {
  if (path.search(SINGLE_QUOTES) < 0) return shellWord(path);
  return `/'${path.slice(1).replace(SINGLE_QUOTES, `'"$&"'`)}'`;
}
