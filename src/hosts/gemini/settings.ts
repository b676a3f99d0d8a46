/** The client's settings, as it layers them. They are only read. */
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readText, statOf } from '../../platform/files.js';
import { type JsonObject, objectOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors } from '../../platform/repository.js';
import type { Environment, Setup } from '../host.js';

const MAX_FILE_BYTES = 1024 * 1024;
const WRITABLE_BY_OTHERS = 0o022;
const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

export interface Layer {
  file: string;
  settings: JsonObject;
}

/** The variable stands for the home, not for the folder in it. */
export function homeFolder(env: Environment, home: string): string {
  return resolve(env.GEMINI_CLI_HOME || home, '.gemini');
}

/** What `parse` makes of a file. One that is broken counts as empty, since the client names that itself. */
export function readOrEmpty(
  file: string,
  parse: (text: string, label: string) => object = parseJsonObject,
): JsonObject {
  try {
    return objectOf(parse(readText(file, MAX_FILE_BYTES) ?? '', file));
  } catch {
    return {};
  }
}

/** The client skips a system file that anyone but root could have changed. Windows' permissions are not looked at. */
function isProtected(file: string): boolean {
  if (!existsSync(file)) return false;
  if (process.platform === 'win32') return true;
  return [...ancestors(resolve(file)), ...ancestors(realPath(resolve(file)))].every((path) => {
    const stats = statOf(path);
    return stats?.uid === 0 && !(stats.mode & WRITABLE_BY_OTHERS);
  });
}

/** The strongest first. The project's file counts only in a trusted folder. */
export function layersOf({ top, root = top, home, env }: Setup, isTrusted: boolean): Layer[] {
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli', 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  const files = [
    isProtected(system) && system,
    isTrusted && join(root, '.gemini', 'settings.json'),
    join(homeFolder(env, home), 'settings.json'),
    isProtected(defaults) && defaults,
  ];
  return files.flatMap((file) => (file ? [{ file, settings: readOrEmpty(file) }] : []));
}

/** `name` has dots between its keys. */
export function valueIn({ settings }: Layer, name: string): unknown {
  return name.split('.').reduce<unknown>((value, key) => objectOf(value)[key], settings);
}

/** The layer that decides a switch, if it sets it to `state`. The client also takes the word in quotes. */
export function layerSetting(layers: readonly Layer[], name: string, state: boolean): Layer | undefined {
  const deciding = layers.find((layer) => valueIn(layer, name) !== undefined);
  return deciding && String(valueIn(deciding, name)).toLowerCase() === String(state) ? deciding : undefined;
}
