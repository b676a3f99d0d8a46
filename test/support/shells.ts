import { join } from 'node:path';
import { folderOf } from './programs.js';

export interface Shell {
  name: string;
  /** Its whole path, so that a test may empty the PATH. Undefined where the shell is not installed. */
  program?: string;
  /** The arguments that run `command`. */
  args(command: string): string[];
}

function shell(name: string, args = (command: string) => ['-c', command], program = name): Shell {
  const folder = folderOf(program);
  const path = folder && join(folder, program);
  return { name: path ? name : `${name} (skipped: no ${program} on the PATH)`, program: path, args };
}

export const POSIX_SHELLS = ['sh', 'dash', 'bash', 'zsh'].map((name) => shell(name));
export const FISH = shell('fish', (command) => ['--no-config', '-c', command]);
export const PWSH = shell('pwsh', (command) => ['-NoProfile', '-Command', command]);

/** PowerShell as Gemini CLI starts it on Windows, where it has no `exec`. */
export const WINDOWS_PWSH = shell(
  'pwsh as on Windows',
  (command) => PWSH.args(`Remove-Item Function:exec; ${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`),
  'pwsh',
);
