import { hasAny } from './spans.js';
import { closingQuote, isQuote } from './values.js';

/** Folders at the top of a file system. Under any other, a path may as well be a route or a regex. */
const TOP_FOLDERS = (
  'Applications Library System Volumes bin boot builds cygdrive dev etc lib lib64 media mnt nix opt private proc ' +
  'root run sbin scratch snap srv sys tmp usr var work workspace workspaces'
).split(' ');
const ROUTE_STARTS = 'api apis rest graphql repos orgs user users auth oauth admin static assets .well-known'.split(
  ' ',
);
const PROGRAM_FOLDERS = ['/bin', '/sbin', '/usr/bin', '/usr/sbin', '/usr/local/bin', '/opt/homebrew/bin'];
const PLAIN_FOLDERS = [...PROGRAM_FOLDERS, '/dev', '/dev/fd', '/etc', '/proc', '/tmp'];
const BEFORE_PATH = '"\'`=:;,|&<>([{@#';
const AFTER_PATH = '"\'`:;,|&<>()[]{}#';

/** Rewrites paths under the project folder as relative, and those under any home folder from `~`. */
export function anchorPaths(text: string, root?: string, home?: string): string {
  let result = text;
  if (root) result = replaceFolder(result, root, '.');
  if (home) result = replaceFolder(result, home, '~');
  if (hasAny(result, ['/home/', '/Users/', '\\Users\\', '\\users\\', '/home\\/', '/Users\\/'])) {
    result = result
      .replace(
        /(?<![A-Za-z0-9])[A-Za-z]:[\\/]{1,4}[Uu]sers[\\/]{1,4}(?:[^\s\\/"':;]+(?: [^\s\\/"':;]+){1,2}(?=\\)|[^\s\\/"'`:;,|&<>()]+)/g,
        '~',
      )
      .replace(
        /(?:\/mnt\/[a-z]|\/cygdrive\/[a-z]|\/[a-z]|\/var|\/usr|\/export)?\\?\/(?:home|Users)\\?\/[^\s\\/"'`:;,|&<>()[\]{}*$#]+/g,
        (path: string, at: number, whole: string) => (startsPath(whole, at) || whole.endsWith('s/', at) ? '~' : path),
      );
  }
  // Hosts name a project's folder of transcripts after its path, with a dash for each other character.
  if (home && result.includes('-')) result = replaceEncoded(result, home);
  if (result.includes('-Users-') || result.includes('-home-')) {
    result = result.replace(/(?<![\w-])(?:[A-Z]-)?-(?:Users-\w+|home-\w+(?=-)|(?<=\/-)home-\w+)/g, '~');
  }
  return result;
}

function replaceFolder(text: string, given: string, anchor: '.' | '~'): string {
  let folder = given;
  while (folder.endsWith('/') || folder.endsWith('\\')) folder = folder.slice(0, -1);
  if (folder.length < 2 || !hasAny(folder, ['/', '\\'])) return text;
  const spellings = [folder];
  if (folder.includes(' ')) spellings.push(folder.replaceAll(' ', '\\ '), folder.replaceAll(' ', '%20'));
  if (folder.includes('\\')) spellings.push(folder.replaceAll('\\', '/'), folder.replaceAll('\\', '\\\\'));
  let result = text;
  for (const spelling of spellings) result = replaceSpelling(result, spelling, anchor);
  return result;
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

function startsPath(text: string, at: number): boolean {
  const before = text[at - 1];
  if (before === undefined || before <= ' ' || BEFORE_PATH.includes(before)) return true;
  // After `file://`, a written-out line break, `${X:-`, or an attached flag such as `-I`.
  return (
    text.endsWith('://', at) ||
    text.endsWith(':///', at) ||
    text.endsWith('\\n', at) ||
    text.endsWith(':-', at) ||
    text.endsWith(' -', at - 1) ||
    (before === '^' && text[at - 2] !== '[')
  );
}

function endsPath(text: string, at: number): boolean {
  const char = text[at];
  return char === undefined || char <= ' ' || AFTER_PATH.includes(char);
}

/** Reduces every other absolute path to `…/basename`, and leaves routes, regexes and plain system paths. */
export function shortenPaths(text: string): string {
  let result = '';
  let copiedTo = 0;
  for (let at = text.indexOf('/'); at >= 0; at = text.indexOf('/', at + 1)) {
    if (text[at + 1] === '/' || !startsPath(text, at) || continuesWord(text, at)) continue;
    const end = pathEnd(text, at);
    const parts = text.slice(at, end).split('/').filter(Boolean);
    if (isTelling(parts, text.slice(Math.max(0, at - 12), at), text.slice(at, end))) {
      const start = /(?<!\w)[A-Z]:$/.test(text.slice(Math.max(0, at - 3), at)) ? at - 2 : at;
      result += `${text.slice(copiedTo, start)}…/${parts.at(-1)}${text[end - 1] === '/' ? '/' : ''}`;
      copiedTo = end;
    }
    at = end - 1;
  }
  result += text.slice(copiedTo);
  if (!result.includes('\\') || !hasAny(result, [':\\', '\\\\'])) return result;
  return result.replace(
    /(?:(?<![\w\\%])[A-Z]:|(?<![^\s"'])\\\\[\w.-]{3,})(?:\\{1,2}[\w.$@~-]+(?: [\w.()-]+){0,2}(?=\\))*\\{1,2}([\w.$@~-]{2,})/g,
    '…/$1',
  );
}

/** True in `"$dir"/a/b` and `</a>`, where the slash starts nothing. */
function continuesWord(text: string, at: number): boolean {
  const twoBefore = text[at - 2] ?? ' ';
  return (
    isQuote(text[at - 1]) &&
    twoBefore > ' ' &&
    !'=:,([{'.includes(twoBefore) &&
    text[at - 3] !== '-' &&
    twoBefore !== '\\'
  );
}

/** A path that fills a pair of quotes may have spaces in its folders. */
function pathEnd(text: string, start: number): number {
  let end = start;
  while (!endsPath(text, end) && (text[end] !== '\\' || text[end + 1] === ' ')) end += text[end] === '\\' ? 2 : 1;
  if (text[end] !== ' ' || !isQuote(text[start - 1])) return end;
  const close = closingQuote(text, start - 1);
  const rest = text.slice(end, close);
  return rest.includes('/') && !hasAny(rest, [' /', ' -', ' .', '\n', ...AFTER_PATH]) ? close : end;
}

function isTelling(parts: string[], before: string, path: string): boolean {
  const [top = '', second] = parts;
  if (second === undefined) return false;
  if (TOP_FOLDERS.includes(top)) {
    const whole = `/${parts.join('/')}`;
    return !PLAIN_FOLDERS.includes(whole) && !PLAIN_FOLDERS.includes(whole.slice(0, whole.lastIndexOf('/')));
  }
  if (!/^[\w.][\w.-]*$/.test(top) || /[?^+]|\.\*/.test(path)) return false;
  if (/(?:\b(?:cd|ls|cat|rm|cp|mv|pushd|mkdir|source)(?: -\w+)? |-C |> ?|file:\/\/|\b[A-Z]:)["']?$/.test(before))
    return true;
  if (ROUTE_STARTS.includes(top) || /^v\d/.test(top) || /(?:GET|POST|PUT|PATCH|DELETE|api) ["']?$/.test(before))
    return false;
  return parts.length > 2 || /\.[A-Za-z]\w*$/.test(second);
}
