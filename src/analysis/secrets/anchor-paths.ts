import { endsPath, startsPath } from './path-edges.js';
import { hasAny } from './spans.js';

/** Rewrites paths under the project folder as relative, and those under any home folder from `~`. */
export function anchorPaths(text: string, root?: string, home?: string): string {
  let result = text;
  if (root) result = replaceFolder(result, root, '.');
  if (home) result = replaceFolder(result, home, '~');
  if (hasAny(result, ['/home/', '/home\\/', 'Users', '\\users\\', ':/users/', 'USERS', '\\home\\']))
    result = replaceHomes(result);
  if (result.includes('~')) result = result.replace(/(?<=^|[\s=])~[a-z][\w.-]*(?=\/)/g, '~');
  // Hosts name a project's folder of transcripts after its path, with a dash for each other character.
  if (home && result.includes('-')) result = replaceEncoded(result, home);
  if (result.includes('-Users-') || result.includes('-home-')) {
    result = result.replace(/(?<![\w-])(?:[A-Z]-)?-(?:Users-\w+|home-\w+(?=-)|(?<=\/-)home-\w+)/g, '~');
  }
  return result;
}

function replaceHomes(text: string): string {
  // A Windows user name may have spaces, but only a following backslash shows where it ends.
  const windows =
    /(?<![A-Za-z0-9])[A-Za-z]:[\\/]{1,4}(?:[Uu]sers|USERS)[\\/]{1,4}(?:[^\s\\/"':;]+(?: [^\s\\/"':;]+){1,2}(?=\\)|[^\s\\/"'`:;,|&<>()]+)/g;
  const unix =
    /(?:\/mnt\/[a-z]|\/cygdrive\/[a-z]|\/[a-z]|\/var|\/usr|\/export)?\\?\/(?:home|Users)\\?\/[^\s\\/"'`:;,|&<>()[\]{}*$#]+/g;
  // On a share, in WSL, or on the current drive.
  const driveless =
    /(?<![^\s"'=])(?:\\{2,4}[\w.$-]+(?:\\{1,2}[\w.$-]+)?)?\\{1,2}(?:[Uu]sers|home)\\{1,2}[^\s\\/"'`:;,|&<>()]+/g;
  // Where a shell has eaten the backslashes, nothing shows where the name ends.
  const joined = /(?<![A-Za-z0-9])[A-Za-z]:Users[^\s"'`:;,|&<>()]+/g;
  const rest = hasAny(text, ['\\', ':/U', ':/u', ':U'])
    ? text.replace(windows, '~').replace(driveless, '~').replace(joined, '~')
    : text;
  return rest.replace(unix, (path: string, at: number) =>
    startsPath(rest, at) || rest.endsWith('s/', at) ? '~' : path,
  );
}

function replaceFolder(text: string, given: string, anchor: '.' | '~'): string {
  let folder = given;
  while (folder.endsWith('/') || folder.endsWith('\\')) folder = folder.slice(0, -1);
  if (folder.length < 2 || !hasAny(folder, ['/', '\\'])) return text;
  const spellings = [folder];
  if (folder.includes('\\')) spellings.push(folder.replaceAll('\\', '/'), folder.replaceAll('\\', '\\\\'));
  if (folder.includes(' '))
    spellings.push(...spellings.flatMap((one) => [one.replaceAll(' ', '\\ '), one.replaceAll(' ', '%20')]));
  let result = text;
  for (const spelling of spellings.flatMap(driveSpellings)) result = replaceSpelling(result, spelling, anchor);
  return result;
}

/** A folder on a drive, also as a long path and as MSYS, Cygwin and WSL name it. The longer forms come first. */
function driveSpellings(folder: string): string[] {
  if (folder[1] !== ':') return [folder];
  const [drive, rest] = [folder.charAt(0).toLowerCase(), folder.slice(2)];
  const mounts = rest.startsWith('/') ? ['/cygdrive/', '/mnt/', '/'].map((mount) => mount + drive + rest) : [];
  const lettered = [drive.toUpperCase(), drive].map((letter) => `${letter}:${rest}`);
  return [...lettered.map((one) => `\\\\?\\${one}`), ...lettered, ...mounts];
}

function replaceSpelling(text: string, folder: string, anchor: '.' | '~'): string {
  let result = '';
  let copiedTo = 0;
  for (let at = text.indexOf(folder); at >= 0; at = text.indexOf(folder, at + folder.length)) {
    const end = at + folder.length;
    const hasMore = text[end] === '/' || text[end] === '\\';
    if (!startsPath(text, at) || !(hasMore || endsPath(text, text[end] === '.' ? end + 1 : end))) continue;
    const dropsAnchor = anchor === '.' && text[end] === '/' && text[end + 1] !== '/' && !endsPath(text, end + 1);
    result += text.slice(copiedTo, at) + (dropsAnchor ? '' : anchor);
    copiedTo = dropsAnchor ? end + 1 : end;
  }
  return result + text.slice(copiedTo);
}

function replaceEncoded(text: string, home: string): string {
  const name = home.slice(Math.max(home.lastIndexOf('/'), home.lastIndexOf('\\')) + 1);
  if (!name || !text.includes(`-${name.slice(0, 2)}`)) return text;
  const encoded = home.replace(/[^A-Za-z0-9]/g, '-');
  return text.replaceAll(`/${encoded}-`, '/~-').replaceAll(`\\${encoded}-`, '\\~-');
}
