/** A drive, a share, a URL or a host, another user's home, or a variable that holds one. */
const FOREIGN =
  /(?:^|\/)(?:[A-Za-z]:(?:[\\/]|$|[Uu]sers)|[A-Z]:|\\|[^/]*:\/|~[A-Za-z][\w.-]*(?:\/|$)|~\\|%\w+%|\$env:)|:[\\/]{1,2}[Uu]sers\b/;

/**
 * Whether a path that was taken to lie in the project is really an absolute one of another system.
 * To Linux and macOS, `C:\Users\ada\x` is the name of a file in the current folder.
 */
export function isForeignPath(path: string): boolean {
  return /[:\\~%]/.test(path) && FOREIGN.test(path);
}
