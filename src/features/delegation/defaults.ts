import { chosen, type Settings } from '../../engine/settings/settings.js';
import { fileKey } from '../../platform/fnv.js';
import type { DelegationOptions, Options, SettledOptions } from './options.js';

export const DEFAULT_OPTIONS: SettledOptions = {
  enabled: true,
  mode: 'ask',
  preset: 'tuned',
  cooldownMinutes: 5,
  restAfterRefusals: 3,
  rules: undefined,
};

/** What release 1's `init` wrote into every registry, with its nine rules as a fingerprint. It never changes. */
const WRITTEN_BY_RELEASE_1: Readonly<Record<string, unknown>> = {
  enabled: true,
  mode: 'ask',
  preset: 'tuned',
  cooldownMinutes: 5,
  restAfterRefusals: 3,
  rules: '903ac3fd825c6011',
};

/** A list of rules as its fingerprint, whatever the order of their fields. */
function comparable(value: unknown): unknown {
  return Array.isArray(value) ? fileKey(String(value.map((rule) => `(${Object.entries(rule).sort()})`))) : value;
}

/** The options that the person chose. Values left as release 1 wrote them do not count, so new defaults apply. */
export function chosenOptions(settings: Settings): DelegationOptions {
  const written = Object.entries(chosen<Options>(settings).delegation ?? {});
  const isOwn = (name: string): boolean => settings.overridden?.includes(`middleware.delegation.${name}`) === true;
  return Object.fromEntries(
    written.filter(([name, value]) => isOwn(name) || comparable(value) !== WRITTEN_BY_RELEASE_1[name]),
  );
}

export function delegationOptions(settings: Settings): SettledOptions {
  return { ...DEFAULT_OPTIONS, ...chosenOptions(settings) };
}
