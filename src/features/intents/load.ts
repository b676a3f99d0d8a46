import type { ConfigFile, Loaded } from '../../engine/config-file.js';
import { explainBroken, loadConfig, requireConfig } from '../../engine/config-file.js';
import type { World } from '../../engine/middleware.js';
import type { Project } from '../../platform/project.js';
import { loadAdded, withAdded } from './added/read.js';
import { MAX_BYTES, parseIntents } from './file/parse.js';
import { type Intents, LIST_FILE, NO_INTENTS } from './intent.js';
import { localChoice } from './local-choice.js';

/** Adds the intents that wait in files of their own, and the work tree's choice. */
function complete(project: Project, list: Loaded<Intents>): Loaded<Intents> {
  const { value: added = [], error } = loadAdded(project);
  const localId = localChoice(project);
  if (added.length === 0 && !error && !localId) return list;
  const listed = (!list.missing && list.value) || NO_INTENTS;
  const isUnread = list.error && !list.value && added.length === 0;
  return isUnread ? list : { value: { ...withAdded(listed, added), localId }, error: list.error ?? error };
}

export const INTENTS_FILE: ConfigFile<Intents> = {
  name: LIST_FILE,
  maxBytes: MAX_BYTES,
  parse: parseIntents,
  whileBroken: 'No edit is gated until it is fixed',
  complete,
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
