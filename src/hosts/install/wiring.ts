/** The commands that `init` puts into hosts' settings. */
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { arrayOf, type JsonObject, objectOf, parseOrUndefined, stringsOf } from '../../platform/json.js';
import { shellWord } from '../../platform/shell-word.js';
import type { Scope } from '../host.js';
import type { JsonEdit } from './json-edit.js';
import { CLI_PATH, CLIENT_PATH, HOOK_PATH } from './package-files.js';

export interface Wired {
  /** A `shared` file is the team's. The `user`'s holds for all of this person's repositories. */
  scope: 'local' | 'shared' | 'user';
  /** The host's name for the hook. */
  event: string;
  /** The host runs hooks in the person's own shell, which need not be a POSIX one. */
  anyShell?: boolean;
}

const GONE =
  '{"systemMessage":"orch has moved or is gone, so nothing is recorded or gated. Install it and run: orch init"}';

/**
 * A shared command names no path of this machine, and does nothing where `orch` is not installed. The others source
 * the client, so that it knows the host as its parent. Should the package move, they try the `orch` on the PATH, and
 * failing that tell the person as a session starts. They never fail, since a failing hook can block a call.
 */
export function hookCommand(host: string, { scope, event, anyShell }: Wired): string {
  if (scope === 'shared') return `if command -v orch >/dev/null 2>&1; then orch hook ${host}; fi`;
  if (process.platform === 'win32') return `"${process.execPath}" "${HOOK_PATH}" ${host}`;
  const otherwise = event === 'SessionStart' ? `echo ${JSON.stringify(GONE)}` : ':';
  const mark = scope === 'user' ? 'export ORCH_WIRING=user; ' : '';
  const script = `${mark}if [ -r "$1" ]; then . "$1"; else orch hook "$4" 2>/dev/null || ${otherwise}; fi`;
  const words = [CLIENT_PATH, process.execPath, HOOK_PATH, host].map(shellWord).join(' ');
  return anyShell ? `exec sh -c '${script}' sh ${words}` : `orch_hook() { ${script}; }; orch_hook ${words}`;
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

export function isOurHandler(handler: unknown): boolean {
  const { command, args } = objectOf(handler);
  if (/then orch hook \w+; fi$/.test(String(command))) return true;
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

const WORD = String.raw`(?:'[^']*'|\\')+|"[^"]*"|[^\s'"]+`;
/** Every release's hook command ends in Node, the script and the host's name. */
const HOOK_WORDS = new RegExp(String.raw`(?:^|\s)(${WORD}) +(${WORD})(?<=hook\.cjs['"]?) \w+$`);

const unquoted = (word: string): string => word.replaceAll("'\\''", "'").replace(/^(['"])(.*)\1$/, '$2');

/** Each Node and script that a host's files name, whether as one shell command or as JSON strings. */
export function wiredPaths(text: string): { node: string; script: string }[] {
  const strings = (text.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []).flatMap((quoted) => stringsOf(parseOrUndefined(quoted)));
  const words = strings.flatMap((one) => HOOK_WORDS.exec(one)?.slice(1).map(unquoted) ?? [one]);
  const paths = words.filter((word) => isAbsolute(word));
  return paths.flatMap((script, at) => (isOurScript(script) ? [{ node: paths[at - 1] ?? '', script }] : []));
}
