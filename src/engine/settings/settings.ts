import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TUNED_RULES } from '../../features/delegation/tuned.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { type ConfigFile, loadLastGood } from '../config-file.js';
import { parseRegistry } from './parse-registry.js';
import type { LedgerOptions, MiddlewareOptions, PrivacyOptions, Registry } from './registry.js';

/** The registry with every default filled in. */
export interface Settings {
  enabled: boolean;
  privacy: Required<PrivacyOptions>;
  ledger: Required<LedgerOptions>;
  custom?: Registry['custom'];
  middleware: { [Name in keyof MiddlewareOptions]-?: Required<NonNullable<MiddlewareOptions[Name]>> };
}

export const DEFAULTS: Settings = {
  enabled: true,
  privacy: { commands: 'masked', patterns: [] },
  ledger: { rescue: true },
  middleware: {
    checks: { enabled: true, commands: [] },
    'scope-watch': { enabled: true },
    provenance: { enabled: true },
    record: { enabled: true },
    'intent-prompt': { enabled: true },
    handshake: { enabled: true },
    guard: { enabled: true },
    'intent-gate': { enabled: true, mode: 'enforce' },
    'stale-write': { enabled: true },
    lessons: { enabled: true },
    delegation: {
      enabled: true,
      mode: 'ask',
      preset: 'tuned',
      cooldownMinutes: 5,
      restAfterRefusals: 3,
      rules: TUNED_RULES,
    },
  },
};

export const REGISTRY_FILE: ConfigFile<Registry> = {
  name: 'hook_registry.json',
  maxBytes: 64 * 1024,
  parse: parseRegistry,
};

export function settingsFrom(registry: Registry): Settings {
  const middleware = Object.entries(DEFAULTS.middleware).map(([name, defaults]) => [
    name,
    { ...defaults, ...registry.middleware?.[name as keyof MiddlewareOptions] },
  ]);
  return {
    enabled: registry.enabled ?? DEFAULTS.enabled,
    privacy: { ...DEFAULTS.privacy, ...registry.privacy },
    ledger: { ...DEFAULTS.ledger, ...registry.ledger },
    custom: registry.custom,
    middleware: Object.fromEntries(middleware),
  };
}

/**
 * For hooks: a broken registry leaves its last good version in force. Without one there are no settings,
 * since the defaults could store what the project's own patterns would have masked.
 */
export function loadSettings(project: Project): { settings: Settings | undefined; error: string | undefined } {
  const { value, error } = loadLastGood(project, REGISTRY_FILE);
  return { settings: error && !value ? undefined : settingsFrom(value ?? {}), error };
}

/** For commands: a broken registry is bad input. */
export function requireSettings(project: Project): Settings {
  const { settings, error } = loadSettings(project);
  if (error || !settings) throw new InputError(error);
  return settings;
}

/** Exists while `orch` is switched off in this clone. */
export function disabledMark(project: Project): string {
  return join(project.common, 'disabled');
}

export function isDisabledHere(project: Project): boolean {
  return existsSync(disabledMark(project));
}

export function isSwitchedOff(project: Project): boolean {
  return isDisabledHere(project) || loadSettings(project).settings?.enabled === false;
}
