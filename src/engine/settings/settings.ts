import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { linkInState } from '../../platform/links.js';
import type { Project } from '../../platform/project.js';
import { type ConfigFile, explainBroken, loadConfig } from '../config-file.js';
import { LOCAL_REGISTRY_FILE, type LocalRegistry, loadLocalRegistry } from './local-registry.js';
import { MAX_REGISTRY_BYTES, parseRegistry } from './parse-registry.js';
import type { LedgerOptions, MiddlewareOptions, PrivacyOptions, Registry } from './registry.js';

/** The registry with the engine's defaults filled in. Each feature fills in its own. */
export interface Settings {
  enabled: boolean;
  privacy: Required<PrivacyOptions>;
  ledger: Required<LedgerOptions>;
  custom?: Registry['custom'];
  middleware: MiddlewareOptions;
  /** The fields that the person's own file decides, such as `middleware.delegation.mode`. */
  overridden?: readonly string[];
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
  maxBytes: MAX_REGISTRY_BYTES,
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

/** The name of the file that decides a field, such as `enabled`. */
export function fileDeciding({ overridden }: Settings, field: string): string {
  return (overridden?.includes(field) ? LOCAL_REGISTRY_FILE : REGISTRY_FILE).name;
}

export interface LoadedSettings {
  settings: Settings | undefined;
  /** Why the team's file is broken, or else the person's. */
  error: string | undefined;
  /** For the person: each broken file with what holds meanwhile, and what of their own is not honoured. */
  problems: string[];
  local?: LocalRegistry;
}

/**
 * For hooks: a broken registry leaves its last good version in force. Without one of the team's there are no settings,
 * since the defaults could store what the project's own patterns would have masked.
 */
export function loadSettings(project: Project): LoadedSettings {
  const team = loadConfig(project, REGISTRY_FILE);
  const problems = team.error ? [explainBroken(REGISTRY_FILE, team)] : [];
  if (team.error && !team.value) return { settings: undefined, error: team.error, problems };
  const local = loadLocalRegistry(project, team.value ?? {});
  if (!local) return { settings: settingsFrom(team.value ?? {}), error: team.error, problems };
  if (local.problem) problems.push(local.problem.message);
  const settings = { ...settingsFrom(local.registry), overridden: local.fields };
  return { settings, error: team.error ?? local.error, problems, local };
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
