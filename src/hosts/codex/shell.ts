/** Which shell reads a command. The client calls its tool `Bash` whichever it is. */
import { userInfo } from 'node:os';

export function isPowerShell(program: string): boolean {
  return /(^|[\\/])(pwsh|powershell)(\.exe)?$/i.test(program);
}

/** The client's choice for a session in `cwd`: PowerShell on Windows, and elsewhere the login shell. */
export function defaultShell(cwd: string, loginShell: string = ''): string {
  return /^([a-z]:[\\/]|\\\\)/i.test(cwd) ? 'powershell' : loginShell;
}

/** Undefined for an account that the system has no entry for, as in many containers. */
export function ownLoginShell(): string | undefined {
  try {
    return userInfo().shell ?? undefined;
  } catch {
    return undefined;
  }
}
