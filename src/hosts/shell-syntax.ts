/** Which syntax a command is in, for hosts whose one shell tool may start any shell. */
import { isWindowsPath } from '../platform/typed-path.js';

/** `shell` is a program's name or path. Undefined stands for POSIX. */
export function syntaxOfShell(shell: string): 'powershell' | undefined {
  return /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(shell) ? 'powershell' : undefined;
}

/** PowerShell on Windows, and `otherwise` elsewhere. The folder tells, so that a transcript reads the same on any system. */
export function shellIn(cwd: string, otherwise: string = ''): string {
  return isWindowsPath(cwd) ? 'powershell' : otherwise;
}
