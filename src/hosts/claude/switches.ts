/** The settings and variables under which the client runs no hook of a user's or a project's. */
import { join } from 'node:path';
import { namesIn, readText } from '../../platform/files.js';
import { arrayOf, type JsonObject, objectOf, parseOrUndefined } from '../../platform/json.js';
import type { HookSwitch, Setup } from '../host.js';
import { homeFolder } from './install.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** An administrator's files, the weakest first. */
function managedFiles(folder: string): string[] {
  const parts = join(folder, 'managed-settings.d');
  const names = namesIn(parts).filter((name) => /^[^.].*\.json$/.test(name));
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(parts, name))];
}

const settingsIn = (file: string): JsonObject => objectOf(parseOrUndefined(readText(file, MAX_FILE_BYTES) ?? ''));

/** The last of `files` that has the key decides. */
function switchAmong(files: readonly string[], key: string): HookSwitch | undefined {
  const file = files.findLast((one) => key in settingsIn(one));
  const value = file && settingsIn(file)[key];
  const isOn = value === true || arrayOf(value).includes('hooks');
  return isOn ? { setting: `"${key}": ${JSON.stringify(value)}`, file } : undefined;
}

/** Policy that comes from a server, the registry or a configuration profile is not seen. */
export function hooksOff(
  { top, home, env }: Setup,
  managedFolder: string = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
): HookSwitch | undefined {
  const variable = VARIABLES.find((name) => /^(1|true|yes|on)$/i.test(env[name]?.trim() ?? ''));
  if (variable) return { setting: `${variable}=${env[variable]}` };
  const managed = managedFiles(managedFolder);
  const [shared, local] = [join(top, '.claude', 'settings.json'), join(top, '.claude', 'settings.local.json')];
  // The team's file can switch hooks off, but not on again.
  const team = settingsIn(shared).disableAllHooks === true ? [shared] : [];
  return (
    switchAmong([join(homeFolder(env, home), 'settings.json'), ...team, local, ...managed], 'disableAllHooks') ??
    switchAmong(managed, 'allowManagedHooksOnly') ??
    switchAmong(managed, 'strictPluginOnlyCustomization')
  );
}
