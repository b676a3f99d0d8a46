/** The settings and variables that keep a client from loading the plugin. */
import { dirname, join, resolve } from 'node:path';
import { readText } from '../../platform/files.js';
import { arrayOf, type JsonObject, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import { toPosix } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import type { HookSwitch, Setup } from '../host.js';
import { homeFolder, userPlugin } from './install.js';
import { CONFIG_FILES, type Flavour, pluginFile, pluginId } from './protocol.js';

const MAX_CONFIG_BYTES = 4 * 1024 * 1024;

/** One source of OpenCode 2's config. */
interface Source {
  /** Its file, or the variable that holds it. */
  file: string;
  config: JsonObject;
}

function variableOff(host: Flavour, { env, scope, home }: Setup): HookSwitch | undefined {
  const prefix = host.toUpperCase();
  const forProject = [
    `${prefix}_DISABLE_PROJECT_CONFIG`,
    ...(host === 'opencode' ? ['OPENCODE_CONFIG_PROJECT_DISABLE'] : []),
  ];
  const name = [`${prefix}_PURE`, ...(scope === 'project' ? forProject : [])].find((one) =>
    /^(1|true)$/i.test(env[one] ?? ''),
  );
  if (name) return { setting: `${name}=${env[name]}${name === 'OPENCODE_PURE' ? ' (for OpenCode 1)' : ''}` };
  // OpenCode 1 adds this folder to the user's. OpenCode 2 reads it instead.
  const folder = host === 'opencode' && scope === 'user' && env.OPENCODE_CONFIG_DIR;
  const isElsewhere = folder && realPath(resolve(folder)) !== realPath(homeFolder(host, env, home));
  return isElsewhere ? { setting: `OPENCODE_CONFIG_DIR=${folder} (for OpenCode 2)` } : undefined;
}

/** A config that cannot be read is the client's to report. */
function sourceOf(file: string, text?: string): Source[] {
  try {
    return [{ file, config: parseJsonObject(text ?? readText(file, MAX_CONFIG_BYTES) ?? '', file) }];
  } catch {
    return [];
  }
}

function sourcesIn(folder: string): Source[] {
  return CONFIG_FILES.flatMap((name) => sourceOf(join(folder, name)));
}

/** The outermost first. */
function foldersDownTo(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [...foldersDownTo(dirname(dir)), dir];
}

/** In the order in which the client applies them. */
function sourcesOf({ top, env, home }: Setup): Source[] {
  const folders = foldersDownTo(top);
  return [
    ...sourcesIn(env.OPENCODE_CONFIG_DIR || homeFolder('opencode', env, home)),
    ...stringsOf(env.OPENCODE_CONFIG).flatMap((file) => sourceOf(file)),
    ...[...folders, ...folders.map((dir) => join(dir, '.opencode'))].flatMap(sourcesIn),
    ...stringsOf(env.OPENCODE_CONFIG_CONTENT).flatMap((text) => sourceOf('OPENCODE_CONFIG_CONTENT', text)),
  ];
}

function systemFolder({ env }: Setup): string {
  if (process.platform === 'win32') return join(env.ProgramData ?? 'C:\\ProgramData', 'opencode');
  return process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';
}

/** The last entry that selects the plugin decides, and one that starts with `-` takes it out. */
function removal(sources: readonly Source[], id: string): HookSwitch | undefined {
  const selects = (name: string): boolean =>
    name === '*' || name === id || (name.endsWith('.*') && id.startsWith(name.slice(0, -1)));
  const entries = sources.flatMap(({ file, config }) =>
    ['plugin', 'plugins'].flatMap((key) => stringsOf(arrayOf(config[key])).map((entry) => ({ file, key, entry }))),
  );
  const last = entries.findLast(({ entry }) => selects(entry.replace(/^-/, '')));
  return last?.entry.startsWith('-') ? { setting: `"${last.entry}" under "${last.key}"`, file: last.file } : undefined;
}

/** The pattern of paths that a policy about plugins holds, in today's form or the earlier one. */
function pluginsUnder({ action, resource }: JsonObject): string | undefined {
  if (action === 'integration.use') return /^plugin:(.*)/.exec(String(resource))?.[1];
  return action === 'plugin.use' ? stringOf(resource) : undefined;
}

/** In these patterns a star crosses folders, and nothing but `*` and `?` is special. */
function matches(pattern: string, path: string): boolean {
  const literal = toPosix(pattern).replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${literal.replace(/\*+/g, '.*').replaceAll('?', '.')}$`).test(toPosix(path));
}

/** The broadest source with a policy on the plugin decides, by the last that it holds. */
function denial(sources: readonly Source[], path: string): HookSwitch | undefined {
  for (const { file, config } of sources) {
    const policies = [...arrayOf(objectOf(config.experimental).policies), ...arrayOf(config.policies)].map(objectOf);
    const last = policies.findLast((policy) => matches(pluginsUnder(policy) ?? '', path));
    if (last) return last.effect === 'deny' ? { setting: `the policy ${JSON.stringify(last)}`, file } : undefined;
  }
  return undefined;
}

/** Goes by both majors, since one plugin file serves them. */
export function hooksOff(host: Flavour, setup: Setup): HookSwitch | undefined {
  const variable = variableOff(host, setup);
  if (variable || host === 'kilo') return variable;
  const { top, env, home, scope } = setup;
  const path = scope === 'user' ? userPlugin(host, env, home) : join(top, pluginFile(host));
  const sources = sourcesOf(setup);
  return removal(sources, pluginId(scope === 'user')) ?? denial([...sourcesIn(systemFolder(setup)), ...sources], path);
}
