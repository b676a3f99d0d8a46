import { posix, win32 } from 'node:path';
import type { Settings } from '../../engine/settings/settings.js';
import { InputError } from '../../platform/errors.js';
import { ORCHESTRATION } from '../../platform/project.js';

/** Each costs a process a call, and may use up its time limit. */
const MAX_MODULES = 10;

/** A module as the registry names it. */
export interface Declared {
  name: string;
  /** As typed. */
  module: string;
  enabled: boolean;
  /** How many enabled modules come before it. */
  rank: number;
}

export function declaredModules({ custom = {} }: Settings): Declared[] {
  const declared: Declared[] = [];
  let rank = 0;
  for (const [name, { module, enabled = true }] of Object.entries(custom)) {
    if (module !== undefined) declared.push({ name, module, enabled, rank: enabled ? rank++ : 0 });
  }
  return declared;
}

export const enabledModules = (settings: Settings): Declared[] =>
  declaredModules(settings).filter(({ enabled }) => enabled);

/** The module's path from the project's root. Throws an `InputError` if the registry may not name it so. */
export function entryOf({ name, module, rank }: Declared): string {
  // The guard would take `orch trust -- --help` for a request for help.
  if (name.startsWith('-')) throw new InputError('its name starts with "-"; rename it');
  if (rank >= MAX_MODULES) throw new InputError(`at most ${MAX_MODULES} modules may be enabled`);
  const typed = module.trim().replaceAll('\\', '/');
  const entry = posix.join(ORCHESTRATION, typed);
  if (win32.isAbsolute(typed) || !entry.startsWith(`${ORCHESTRATION}/`)) {
    throw new InputError(`"${module}" is not a file inside ${ORCHESTRATION}; give a path from that folder`);
  }
  if (entry.startsWith(`${ORCHESTRATION}/${ORCHESTRATION}/`)) {
    throw new InputError(`"${module}" is read from ${ORCHESTRATION}, so leave that folder out of it`);
  }
  if (!/\.m?js$/i.test(entry)) throw new InputError(`${entry}: must be an ES module, ending in .mjs or .js`);
  return entry;
}
