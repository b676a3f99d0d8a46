/**
 * A hook's command, for each kind of shell. Whatever is stale, each one reads its input, prints a reply or nothing, and
 * exits 0, since a failing hook can block a call. Variables have names that no environment holds, because Gemini CLI
 * fills in those that it does.
 */
import { portablePath, powershellWord, shellWord } from '../../platform/shell-word.js';
import { CLIENT_PATH, HOOK_PATH } from './package-files.js';

export interface Wired {
  /** A `shared` file is the team's. The `user`'s holds for all of this person's repositories. */
  scope: 'local' | 'shared' | 'user';
  /** The host's name for the hook. */
  event: string;
  /** The host runs hooks in the person's own shell, which need not be a POSIX one. */
  anyShell?: boolean;
  /** Where the host runs. By default, here. */
  platform?: NodeJS.Platform;
}

/** What a command for one machine names. */
export interface Installation {
  client: string;
  node: string;
  script: string;
}

const INSTALLED: Installation = { client: CLIENT_PATH, node: process.execPath, script: HOOK_PATH };

const GONE = 'orch has moved or is gone, so nothing is recorded or gated. Install it and run: orch init';

const tellsOfLoss = ({ scope, event }: Wired): boolean => scope !== 'shared' && /^SessionStart$/i.test(event);

/** Runs the `orch` on the PATH, and passes on what it printed only if it succeeded. */
function posixFromPath(host: string, wired: Wired): string {
  const notice = tellsOfLoss(wired) ? `; echo ${JSON.stringify(JSON.stringify({ systemMessage: GONE }))}` : '';
  return `{ orch_reply=$(orch hook ${host}) && printf %s "$orch_reply" || { cat >/dev/null${notice}; }; } 2>/dev/null; exit 0`;
}

/** Sources the client, so that it knows the host as its parent. Should the package move, it tries the PATH. */
export function posixCommand(host: string, wired: Wired, { client, node, script }: Installation = INSTALLED): string {
  const mark = wired.scope === 'user' ? 'export ORCH_WIRING=user; ' : '';
  const body = `${mark}if [ -r "$1" ]; then . "$1"; else ${posixFromPath('"$4"', wired)}; fi`;
  const words = `${[client, node, script].map(wired.anyShell ? portablePath : shellWord).join(' ')} ${host}`;
  return wired.anyShell ? `exec /bin/sh -c '${body}' sh ${words}` : `orch_hook() { ${body}; }; orch_hook ${words}`;
}

/** Ends the script with the reply of `call`, if that succeeds. */
const powershellAttempt = (call: string): string =>
  `try { $orchReply = & ${call} 2>$null; if ($LASTEXITCODE -eq 0) { $orchReply; exit 0 } } catch {}`;

/** Keeps to what Windows PowerShell 5.1 has, and to single quotes, which no Windows command line alters. */
export function powershellCommand(host: string, wired: Wired, { node, script }: Installation = INSTALLED): string {
  const steps = [
    wired.scope === 'user' && 'Set-Item Env:ORCH_WIRING user',
    wired.scope !== 'shared' && powershellAttempt(`${powershellWord(node)} ${powershellWord(script)} ${host}`),
    // A bare `orch` would be npm's `orch.ps1`, which the default execution policy refuses.
    powershellAttempt(`(Get-Command orch -CommandType Application -ErrorAction Stop)[0] hook ${host}`),
    'try { $null = [Console]::In.ReadToEnd() } catch {}',
    tellsOfLoss(wired) && `ConvertTo-Json -Compress @{ systemMessage = ${powershellWord(GONE)} }`,
    'exit 0',
  ];
  return steps.filter(Boolean).join('; ');
}

/**
 * One line for every teammate's shell. Where there is an `exec`, the first half replaces the shell. PowerShell on
 * Windows has none: its `trap`, which holds for the whole line, drops that error, and the second half runs. Each half
 * is a quoted string, so that every shell can parse the line.
 */
export function sharedCommand(host: string, wired: Wired): string {
  const [posix, powershell] = [posixFromPath(host, wired), powershellCommand(host, wired)];
  return `exec /bin/sh -c '${posix}'; trap {continue}; Invoke-Expression '${powershell}'`;
}
