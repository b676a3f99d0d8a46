import { join } from 'node:path';
import { InputError } from '../platform/errors.js';
import { readText } from '../platform/files.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';

export interface ConfigFile<T> {
  /** Inside `.orchestration`. */
  name: string;
  maxBytes: number;
  /** Throws an `InputError` that names the file and the cause. */
  parse(text: string): T;
}

export interface Loaded<T> {
  /** The file's meaning, or its last good meaning when it is broken or missing. */
  value: T | undefined;
  error?: string;
  missing?: true;
}

interface Remembered<T> extends Loaded<T> {
  text: string;
}

/** Parses a file only when its text has changed, so that a hook seldom loads a parser. */
export function loadLastGood<T>(project: Project, file: ConfigFile<T>): Loaded<T> {
  const memory = join(project.cache, `${file.name}.state`);
  const held = readState<Remembered<T>>(memory);
  let text: string | undefined;
  let loaded: Loaded<T>;
  try {
    text = readText(join(project.dir, file.name), file.maxBytes, `${ORCHESTRATION}/${file.name}`);
    if (text === undefined) return { value: held?.value, missing: true };
    if (text === held?.text) return held;
    loaded = { value: file.parse(text) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    loaded = { value: held?.value, error: error.message };
  }
  if (text !== undefined) tryWriteState(memory, { ...loaded, text });
  return loaded;
}
