import { type ConfigFile, loadLastGood } from '../../engine/config-file.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { parseIntents } from './file/parse.js';
import { type Intents, NO_INTENTS } from './intent.js';

export const INTENTS_FILE: ConfigFile<Intents> = {
  name: 'active_intents.yaml',
  maxBytes: 256 * 1024,
  parse: parseIntents,
};

/** For hooks: while the file is broken, its last good version holds. */
export function loadIntents(project: Project): { intents: Intents; error: string | undefined } {
  const { value, error, missing } = loadLastGood(project, INTENTS_FILE);
  const meanwhile = value ? 'The last good version holds' : 'No edit is gated until it is fixed';
  return { intents: (!missing && value) || NO_INTENTS, error: error && `${error}. ${meanwhile}` };
}

/** For commands: a broken file is bad input. */
export function requireIntents(project: Project): Intents {
  const { value, error, missing } = loadLastGood(project, INTENTS_FILE);
  if (error) throw new InputError(error);
  return (!missing && value) || NO_INTENTS;
}
