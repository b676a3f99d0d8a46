/** The client's TOML files, which are only read here. */
import { join, resolve } from 'node:path';
import { readText } from '../../platform/files.js';
import { type JsonObject, objectOf } from '../../platform/json.js';
import { toml } from '../../platform/libraries.cjs';
import type { Environment, HookSwitch, Setup } from '../host.js';

export const MAX_FILE_BYTES = 4 * 1024 * 1024;

export function codexHome(env: Environment, home: string): string {
  return resolve(env.CODEX_HOME || join(home, '.codex'));
}

/** Empty for a file that does not parse, which the client itself reports as it starts. */
export function readToml(path: string): JsonObject {
  const text = readText(path, MAX_FILE_BYTES) ?? '';
  try {
    return toml().parse(text);
  } catch {
    return {};
  }
}

function systemFolder(env: Environment): string {
  return process.platform === 'win32' ? join(env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex';
}

/** What a file says of the feature, under its name or its former one. */
function featureIn(file: string): (HookSwitch & { isOn: boolean })[] {
  const features = objectOf(readToml(file).features);
  const key = ['hooks', 'codex_hooks'].find((name) => name in features);
  return key ? [{ setting: `features.${key} = ${features[key]}`, file, isOn: features[key] !== false }] : [];
}

/** A flag, a profile, and policy that is not in a file are not seen. */
export function hooksOff({ top, home, env }: Setup, system: string = systemFolder(env)): HookSwitch | undefined {
  const requirements = join(system, 'requirements.toml');
  if (readToml(requirements).allow_managed_hooks_only === true)
    return { setting: 'allow_managed_hooks_only = true', file: requirements };
  const layers = [system, codexHome(env, home), join(top, '.codex')].map((folder) => join(folder, 'config.toml'));
  const strongest = [...layers, requirements].flatMap(featureIn).at(-1);
  return strongest?.isOn === false ? { setting: strongest.setting, file: strongest.file } : undefined;
}
