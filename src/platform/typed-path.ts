/** Paths as agents and people type them. `flavour` is that of the system, and a parameter so that any can be tested. */
import system, { type PlatformPath } from 'node:path';

/** A drive as MSYS (Git for Windows), Cygwin and WSL name it. */
const MOUNTED_DRIVE = /^(?:\/cygdrive|\/mnt)?\/([a-z])(?:\/|$)/i;
/** `\\?\C:\` and `\\?\UNC\host\`, which lift the limit on a path's length. */
const EXTENDED = /^[\\/]{2}[?.][\\/](?:(UNC[\\/])|(?=[a-z]:))/i;

/** On Windows, gives a drive its one usual spelling, `C:`. Elsewhere every path stays as it is. */
export function nativePath(path: string, flavour: PlatformPath = system): string {
  if (flavour.sep === '/') return path;
  return path
    .replace(EXTENDED, (_, share?: string) => (share ? '\\\\' : ''))
    .replace(MOUNTED_DRIVE, '$1:\\')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Leaves `..` in place, since the folder before it may be a link. */
export function absolutePath(path: string, cwd: string, home: () => string, flavour: PlatformPath = system): string {
  const typed = nativePath(/^~([\\/]|$)/.test(path) ? home() + path.slice(1) : path, flavour);
  const from = nativePath(cwd, flavour);
  if (!flavour.isAbsolute(typed)) return `${from}${flavour.sep}${typed}`;
  // On Windows, `\src` starts at the top of the current drive.
  const lacksDrive = flavour.sep === '\\' && flavour.parse(typed).root.length === 1;
  return lacksDrive ? flavour.parse(from).root + typed.slice(1) : typed;
}

/** As `path.resolve`, for paths of a command line. */
export function resolveTyped(paths: readonly string[], flavour: PlatformPath = system): string {
  return flavour.resolve(...paths.map((path) => nativePath(path, flavour)));
}

/** An absolute path's root and names. A backslash parts names only on Windows. */
export function splitPath(path: string, flavour: PlatformPath = system): { root: string; names: string[] } {
  const { root } = flavour.parse(path);
  return { root, names: path.slice(root.length).split(flavour.sep === '/' ? '/' : /[\\/]/) };
}

/** Whether `path` is absolute as Windows writes it, from a drive or a share. The same on any system. */
export const isWindowsPath = (path: string): boolean => /^([A-Za-z]:[\\/]|\\\\)/.test(path);
