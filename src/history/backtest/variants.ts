import { readFileSync } from 'node:fs';
import { parseRegistry } from '../../engine/settings/parse-registry.js';
import type { Settings } from '../../engine/settings/settings.js';
import { DEFAULT_OPTIONS, delegationOptions } from '../../features/delegation/defaults.js';
import type { DelegationOptions } from '../../features/delegation/options.js';
import { InputError, messageOf } from '../../platform/errors.js';
import { statOf } from '../../platform/files.js';
import { decode } from '../../platform/text.js';

const NAMED = new Map<string, DelegationOptions>([
  ['default', DEFAULT_OPTIONS],
  ['tuned', { preset: 'tuned' }],
  ['eager', { preset: 'eager' }],
]);

/** `spec` is a preset, `default`, pairs such as `preset=eager,cooldownMinutes=10`, or a registry file. */
export function optionsFrom(spec: string): DelegationOptions {
  const named = NAMED.get(spec.toLowerCase());
  if (named) return named;
  const isFile = statOf(spec)?.isFile();
  if (!isFile && !spec.includes('=')) {
    throw new InputError(
      `"${spec}" is not a setting to try; give ${[...NAMED.keys()].join(', ')}, KEY=VALUE or a registry file`,
    );
  }
  const delegation = Object.fromEntries(spec.split(',').map((pair) => pair.split('=').map((part) => part.trim())));
  try {
    const text = isFile ? decode(readFileSync(spec)) : JSON.stringify({ middleware: { delegation } });
    return parseRegistry(text).middleware?.delegation ?? {};
  } catch (error) {
    throw new InputError(`${spec}: ${messageOf(error).replace(/^\S*hook_registry\.json:? ?/, '')}`);
  }
}

/** The settings for a trial. Suggestions are on even if the project has them off. */
export function settingsToTry(settings: Settings, options: DelegationOptions): Settings {
  const { middleware } = settings;
  const delegation = { ...delegationOptions(settings), ...options, enabled: true, mode: 'ask' } as const;
  return { ...settings, middleware: { ...middleware, record: { enabled: true }, delegation } };
}
