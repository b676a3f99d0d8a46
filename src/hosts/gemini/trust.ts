/** Whether the client will run our hooks: it must trust the folder, and nothing may switch them off. */
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { arrayOf, type JsonObject } from '../../platform/json.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors } from '../../platform/repository.js';
import type { HookSwitch, Setup } from '../host.js';
import { homeFolder, type Layer, layerSetting, layersOf, readOrEmpty, valueIn } from './settings.js';

/** What the client lists our handlers as. */
export const HOOK_NAME = 'orch';

export const TRUST_STEP =
  'Gemini CLI runs the hooks only in a folder that you trust: start it here and choose "Trust folder", or use /permissions. In CI, set GEMINI_CLI_TRUST_WORKSPACE=true. With --skip-trust they do not load.';

/** Each of these overrules all trust. */
const DISTRUST = { GEMINI_RESTRICTED_MODE: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'false' };

/** As in the client, the longest rule that covers the folder decides. */
function isListed({ top, root = top, home, env }: Setup): boolean {
  const rules = readOrEmpty(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(homeFolder(env, home), 'trustedFolders.json'));
  const covering = Object.entries(rules).filter(([path, level]) => {
    const inside = relative(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), realPath(root));
    return inside.split(sep)[0] !== '..' && !isAbsolute(inside);
  });
  const level = covering.sort(([a], [b]) => b.length - a.length)[0]?.[1];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}

function isTrusted(setup: Setup): boolean {
  if (setup.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  return layerSetting(layersOf(setup, false), 'security.folderTrust.enabled', false) !== undefined || isListed(setup);
}

/** A variable that withdraws trust is left to `hooksOff`, since no step in the client helps against it. */
export function untrusted(setup: Setup): string | undefined {
  return isTrusted(setup) ? undefined : TRUST_STEP;
}

function distrustIn(variables: JsonObject, file?: string): HookSwitch | undefined {
  const found = Object.entries(DISTRUST).find(([name, value]) => variables[name] === value);
  return found && { setting: found.join('='), file };
}

/** In a trusted folder the client loads the nearest such file, for the variables that are not set yet. */
function distrustInEnvFile({ top, root = top, home, env }: Setup, layers: readonly Layer[]): HookSwitch | undefined {
  const own = dirname(homeFolder(env, home));
  const ignoresLocal = layerSetting(layers, 'advanced.ignoreLocalEnv', true);
  const file = [...ancestors(root), own]
    .flatMap((dir) => [join(dir, '.gemini', '.env'), ...(ignoresLocal && dir !== own ? [] : [join(dir, '.env')])])
    .find(existsSync);
  return file ? distrustIn({ ...readOrEmpty(file, parseEnv), ...env }, file) : undefined;
}

/** The strongest layer decides `enabled`, while the lists of disabled hooks add up. */
function switchIn(layers: readonly Layer[]): HookSwitch | undefined {
  const off = layerSetting(layers, 'hooksConfig.enabled', false);
  if (off) return { setting: '"hooksConfig": { "enabled": false }', file: off.file };
  const listing = layers.find((layer) => arrayOf(valueIn(layer, 'hooksConfig.disabled')).includes(HOOK_NAME));
  return listing && { setting: `"hooksConfig": { "disabled": ["${HOOK_NAME}"] }`, file: listing.file };
}

export function hooksOff(setup: Setup): HookSwitch | undefined {
  const trusted = isTrusted(setup);
  const layers = layersOf(setup, trusted);
  return distrustIn(setup.env) ?? switchIn(layers) ?? (trusted ? distrustInEnvFile(setup, layers) : undefined);
}
