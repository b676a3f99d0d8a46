import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { linkInState } from '../../platform/links.js';
import type { Project } from '../../platform/project.js';
import { type ConfigFile, loadConfig } from '../config-file.js';
import { parseRegistry } from './parse-registry.js';
import type { LedgerOptions, MiddlewareOptions, PrivacyOptions, Registry } from './registry.js';

/** The registry with the engine's defaults filled in. Each feature fills in its own. */
export interface Settings {
  enabled: boolean;
  privacy: Required<PrivacyOptions>;
  ledger: Required<LedgerOptions>;
  custom?: Registry['custom'];
  middleware: MiddlewareOptions;
}

export const DEFAULTS: Settings = {
  enabled: true,
  privacy: { commands: 'masked', patterns: [] },
  ledger: { rescue: true },
  middleware: {},
};

/** Middleware is on unless the registry switches it off. */
export function isOn({ middleware }: Settings, name: string): boolean {
  return middleware[name]?.enabled !== false;
}

/** What the person chose for a feature's middleware. The registry has been validated against those `Options`. */
export function chosen<Options>({ middleware }: Settings): Options {
  return middleware as Options;
}

export const REGISTRY_FILE: ConfigFile<Registry> = {
  name: 'hook_registry.json',
  maxBytes: 64 * 1024,
  parse: parseRegistry,
  whileBroken: 'Nothing is recorded until it is fixed',
};

export function settingsFrom(registry: Registry): Settings {
  return {
    enabled: registry.enabled ?? DEFAULTS.enabled,
    privacy: { ...DEFAULTS.privacy, ...registry.privacy },
    ledger: { ...DEFAULTS.ledger, ...registry.ledger },
    custom: registry.custom,
    middleware: registry.middleware ?? {},
  };
}

/**
 * For hooks: a broken registry leaves its last good version in force. Without one there are no settings,
 * since the defaults could store what the project's own patterns would have masked.
 */
export function loadSettings(project: Project): { settings: Settings | undefined; error: string | undefined } {
  const { value, error } = loadConfig(project, REGISTRY_FILE);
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
  return existsSync(disabledMark(project)) || linkInState(project) !== undefined;
}

export function isSwitchedOff(project: Project): boolean {
  return isDisabledHere(project) || loadSettings(project).settings?.enabled === false;
}
