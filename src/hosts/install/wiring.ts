/** The commands that `init` puts into hosts' settings. */
import { existsSync } from 'node:fs';
import { join, win32 } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { arrayOf, type JsonObject, objectOf, parseOrUndefined, stringsOf } from '../../platform/json.js';
import type { Scope } from '../host.js';
import { hookWords } from './hook-words.js';
import type { JsonEdit } from './json-edit.js';
import { CLI_PATH } from './package-files.js';
import { type Installation, posixCommand, powershellCommand, sharedCommand, type Wired } from './shell-forms.js';

export type { Wired };

/**
 * A shared command names no path of this machine, and does nothing where `orch` is not installed. The others are for
 * one platform, and on Windows that means PowerShell.
 */
export function hookCommand(host: string, wired: Wired, installation?: Installation): string {
  if (wired.scope === 'shared') return sharedCommand(host, wired);
  return (isForPowershell(wired) ? powershellCommand : posixCommand)(host, wired, installation);
}

/** Whether `hookCommand` gives a command that no other shell can run. */
export function isForPowershell({ scope, platform = process.platform }: Wired): boolean {
  return scope !== 'shared' && platform === 'win32';
}

/** Holds this machine's paths, so it is only for files that git leaves alone. */
export function serverCommand(scope: Scope = 'project'): { command: string; args: string[] } {
  return { command: process.execPath, args: [CLI_PATH, 'mcp', ...(scope === 'user' ? ['--user'] : [])] };
}

/** A file can become the team's after `init`, and must then lose the server that names this machine's paths. */
export function unwireServer(file: JsonEdit): void {
  const path = ['mcpServers', 'orch'];
  if (isLocalServer(file.get(path))) file.set(path, undefined);
}

export function isLocalServer(server: unknown): boolean {
  return wiredPaths(JSON.stringify(server ?? '')).length > 0;
}

/** The shared command of today, and that of earlier releases. */
const SHARED = /orch_reply=\$\(orch hook \w+\)|then orch hook \w+; fi$/;

export function isOurHandler(handler: unknown): boolean {
  const { command, args } = objectOf(handler);
  if (SHARED.test(String(command))) return true;
  return wiredPaths(JSON.stringify([command, args])).some(({ script }) => script.endsWith('hook.cjs'));
}

/**
 * For the `hooks.EVENT[].hooks[]` layout that several hosts share. An earlier handler of ours is replaced where it
 * stands, since Node or the package may have moved.
 */
export function wireHook(settings: JsonEdit, event: string, handler: JsonObject): void {
  const path: JSONPath = ['hooks', event];
  const groups = settings.list(path).map((group) => arrayOf(objectOf(group).hooks));
  const group = groups.findIndex((handlers) => handlers.some(isOurHandler));
  if (group < 0) settings.include(path, { hooks: [handler] });
  else settings.set([...path, group, 'hooks', groups[group]?.findIndex(isOurHandler) ?? 0], handler);
}

/** Whether a host's file holds any of our wiring. */
export function mentionsOrch(text: string): boolean {
  return /dist[\\/]+hook\.cjs|dist[\\/]+cli\.js['"]?,?\s*"mcp"|orch hook \w|orch: begin|orch init|select_active_intent/.test(
    text,
  );
}

/** Other tools have scripts of these names too. One that is gone is taken for a copy of ours that has moved. */
function isOurScript(script: string): boolean {
  if (!/[\\/]dist[\\/](hook\.cjs|cli\.js)$/.test(script)) return false;
  return !existsSync(script) || existsSync(join(script, '..', '..', 'schemas', 'hook_registry.schema.json'));
}

/** Each Node and script that a host's files name, whether as one shell command or as JSON strings. */
export function wiredPaths(text: string): { node: string; script: string }[] {
  const strings = (text.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []).flatMap((quoted) => stringsOf(parseOrUndefined(quoted)));
  const words = strings.flatMap((one) => hookWords(one) ?? [one]);
  // Windows takes a POSIX path for absolute too.
  const paths = words.filter((word) => win32.isAbsolute(word));
  return paths.flatMap((script, at) => (isOurScript(script) ? [{ node: paths[at - 1] ?? '', script }] : []));
}
