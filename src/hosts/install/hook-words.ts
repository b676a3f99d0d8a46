/** Reads back the paths in a hook's command, in whichever form a release wrote it. */

const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\.)*"|\\'`;
const WORD = new RegExp(String.raw`(?:${QUOTED}|[^\s'"])+`, 'g');

/** A backslash between double quotes stays, since it is a Windows path's. */
const fromPosix = (word: string): string =>
  word.replace(new RegExp(QUOTED, 'g'), (piece) => (piece === "\\'" ? "'" : piece.slice(1, -1)));

const fromPowershell = (word: string): string => word.slice(1, -1).replace(/(['‘’‚‛])\1/g, '$1');

/** Node and the script. They stand before the host's name, which ends the command or, in PowerShell, the call. */
export function hookWords(command: string): string[] | undefined {
  const words = command.match(WORD) ?? [];
  const at = words.findLastIndex((word) => /hook\.cjs['"]?$/.test(word));
  const [host = '', next] = words.slice(at + 1);
  if (at < 1 || !/^\w+$/.test(host)) return undefined;
  const paths = words.slice(at - 1, at + 1);
  if (next === undefined) return paths.map(fromPosix);
  return next === '2>$null;' ? paths.map(fromPowershell) : undefined;
}
