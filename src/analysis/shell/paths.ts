import { isWindowsPath } from '../../platform/typed-path.js';
import { MAX_VALUE_CHARS } from './limits.js';
import type { Arg } from './model.js';

/** On Windows, two slashes in front name another machine. */
const SHARE = /^\/\/[^/]+\/[^/]/;

const isHome = (path: string): boolean => path === '~' || path.startsWith('~/');

/** Joins without folding `..`, since the folder before it may be a symbolic link. */
export function resolve(dir: string | undefined, arg: Arg): string | undefined {
  const path = arg.literal;
  if (!path) return undefined;
  const anchored = path.startsWith('/') || isHome(path) || isWindowsPath(path);
  if (!anchored && dir === undefined) return undefined;
  const whole = anchored ? path : `${dir}/${path}`;
  if (whole.length > MAX_VALUE_CHARS) return undefined;
  const joined = whole
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .join('/');
  if (whole.startsWith('/')) return `${SHARE.test(whole) && dir !== '/' ? '/' : ''}/${joined}`;
  return isHome(joined) && !isHome(whole) ? `./${joined}` : joined || '.';
}

export function baseName(path: string): string {
  return path.split('/').findLast((part) => part !== '') ?? path;
}

/** A program's name without its folder, and without the ending that it has on Windows. */
export function programName(path: string): string {
  return baseName(path.replaceAll('\\', '/')).replace(/(?<=.)\.(exe|cmd|bat)$/i, '');
}

/** Whether a name in lower case is a verb and a noun, as `remove-item` is and `apt-get` is not. */
export function isCmdletName(name: string): boolean {
  return /^(add|clear|compare|compress|convert(to|from)?|copy|expand|export|foreach|format|get|group|import|install|invoke|join|measure|move|new|out|pop|push|read|remove|rename|resolve|restart|select|set|sort|split|start|stop|tee|test|uninstall|update|wait|where|write)-[a-z]+$/.test(
    name,
  );
}

export function isDevice(path: string): boolean {
  return /^(\/dev(\/|$)|\/proc\/self\/fd\/|[<>]\()/.test(path);
}

/** Whether a path is temporary. It may be unresolved, as in `$TMPDIR/out`. */
export function isScratch(name: string): boolean {
  return /^((\/private)?(\/tmp|\/var\/tmp|\/var\/folders)\/|\$\{?(env:)?\w{0,20}te?mp|(\$\(|`)mktemp)/i.test(name);
}

export function isLog(name: string): boolean {
  return /\.(log|out|err|stdout|stderr|pid)$|^\$\{?(\w{0,20}_)?log(_?file)?\}?$/i.test(name);
}
