import type { ConfigFile } from '../../engine/config-file.js';
import { explainBroken, loadConfig, requireConfig } from '../../engine/config-file.js';
import type { World } from '../../engine/middleware.js';
import type { Project } from '../../platform/project.js';
import { parseIntents } from './file/parse.js';
import { type Intents, NO_INTENTS } from './intent.js';

export const INTENTS_FILE: ConfigFile<Intents> = {
  name: 'active_intents.yaml',
  maxBytes: 256 * 1024,
  parse: parseIntents,
  whileBroken: 'No edit is gated until it is fixed',
};

export function intentsOf({ config }: Pick<World, 'config'>): Intents {
  return config(INTENTS_FILE) ?? NO_INTENTS;
}

/** For reports: while the file is broken, its last good version holds. */
export function loadIntents(project: Project): { intents: Intents; error: string | undefined } {
  const loaded = loadConfig(project, INTENTS_FILE);
  return {
    intents: (!loaded.missing && loaded.value) || NO_INTENTS,
    error: loaded.error && explainBroken(INTENTS_FILE, loaded),
  };
}

/** For commands: a broken file is bad input. */
export function requireIntents(project: Project): Intents {
  return requireConfig(project, INTENTS_FILE) ?? NO_INTENTS;
}
