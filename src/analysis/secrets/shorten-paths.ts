import { AFTER_PATH, endsPath, startsPath } from './path-edges.js';
import { hasAny } from './spans.js';
import { closingQuote, isQuote } from './values.js';

/** Folders at the top of a file system. Under any other, a path may as well be a route or a regex. */
export const TOP_FOLDERS = (
  'Applications Library System Volumes bin boot builds cygdrive data dev etc lib lib64 media mnt nix opt private proc ' +
  'root run sbin scratch snap srv sys tmp usr var work workspace workspaces'
).split(' ');
const ROUTE_STARTS = 'api apis rest graphql repos orgs user users auth oauth admin static assets .well-known'.split(
  ' ',
);
const PROGRAM_FOLDERS = ['/bin', '/sbin', '/usr/bin', '/usr/sbin', '/usr/local/bin', '/opt/homebrew/bin'];
const PLAIN_FOLDERS = [...PROGRAM_FOLDERS, '/dev', '/dev/fd', '/etc', '/proc', '/tmp'];
/** What follows the regex in `/var/d` or `/foo/s/a/b/`. */
const SED_COMMANDS = 'd p q s i g gi !d I'.split(' ');

/** Reduces every other absolute path to `…/basename`, and leaves routes, regexes and plain system paths. */
export function shortenPaths(text: string): string {
  let result = '';
  let copiedTo = 0;
  for (let at = text.indexOf('/'); at >= 0; at = text.indexOf('/', at + 1)) {
    if (text[at + 1] === '/' || !startsPath(text, at) || continuesWord(text, at)) continue;
    const end = pathEnd(text, at);
    const parts = text.slice(at, end).split('/').filter(Boolean);
    if (isTelling(parts, text.slice(Math.max(0, at - 12), at), text.slice(at, end))) {
      const hasDrive = text[at - 1] === ':' && /(?<!\w)[A-Z]:$/.test(text.slice(Math.max(0, at - 3), at));
      const start = hasDrive ? at - 2 : at;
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
  if (second === undefined || (SED_COMMANDS.includes(second) && (parts.length === 2 || second === 's'))) return false;
  if (TOP_FOLDERS.includes(top)) {
    const whole = `/${parts.join('/')}`;
    return !PLAIN_FOLDERS.includes(whole) && !PLAIN_FOLDERS.includes(whole.slice(0, whole.lastIndexOf('/')));
  }
  if (!/^[\w.][\w.-]*$/.test(top) || /[?^+]|\.\*/.test(path)) return false;
  if (/(?:\b(?:cd|ls|cat|rm|cp|mv|pushd|mkdir|source)(?: -\w+)? |-C |> ?|file:\/\/|\b[A-Z]:)["']?$/.test(before))
    return true;
  if (ROUTE_STARTS.includes(top) || /^v\d/.test(top) || /(?:GET|POST|PUT|PATCH|DELETE|api) ["']?$/.test(before))
    return false;
  if (/\.[A-Za-z]\w*$/.test(parts.at(-1) as string)) return true;
  return parts.length > 2 && !/\/\d+(?:\/|$)/.test(path);
}
