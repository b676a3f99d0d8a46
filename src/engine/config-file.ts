import { join } from 'node:path';
import { readCache, writeCache } from '../platform/cache-file.js';
import { InputError } from '../platform/errors.js';
import { keepAsPrivate, RACY_MS, readText, statOf } from '../platform/files.js';
import { unlinked } from '../platform/links.js';
import { lastGoodDir, ORCHESTRATION, type Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';

/** A file of `.orchestration` that people edit. */
export interface ConfigFile<T> {
  name: string;
  maxBytes: number;
  /** Throws an `InputError` that names the file and the cause. */
  parse(text: string): T;
  /** What follows while the file is broken and has no last good version. */
  whileBroken: string;
  /** Adds what other files say on the same subject. */
  complete?(project: Project, loaded: Loaded<T>): Loaded<T>;
}

export interface Loaded<T> {
  /** The file's meaning, or its last good meaning when it is broken or missing. */
  value: T | undefined;
  error?: string;
  missing?: true;
}

/** Kept as text, which every release can read, and apart from the caches, which anyone may delete. */
const lastGoodPath = (project: Project, name: string): string => join(lastGoodDir(project), name);

function lastGoodText(project: Project, name: string): string | undefined {
  return readState<{ text: string }>(lastGoodPath(project, name), ({ text }) => typeof text === 'string')?.text;
}

/** Parses only when the text has changed, which spares most hooks the parser. */
function meaningOf<T>(project: Project, file: ConfigFile<T>, text: string): T {
  const path = join(project.cache, file.name);
  const cached = readCache<{ text: string; value: T }>(path);
  if (cached?.text === text) return cached.value;
  const value = file.parse(text);
  keepAsPrivate(join(project.dir, file.name), path);
  writeCache(path, { text, value });
  return value;
}

function lastGood<T>(project: Project, file: ConfigFile<T>): T | undefined {
  const text = lastGoodText(project, file.name);
  if (text !== undefined) return meaningOf(project, file, text);
  // Release 1 kept the meaning itself, among its caches.
  return readState<{ value: T }>(join(project.cache, `${file.name}.state`), (held) => 'value' in held)?.value;
}

/** What this process last read at each path, so that a server need not read an unchanged file for every hook. */
const remembered = new Map<string, { stamp: string; value: unknown }>();

export function loadConfig<T>(project: Project, file: ConfigFile<T>): Loaded<T> {
  const loaded = loadAlone(project, file);
  return file.complete?.(project, loaded) ?? loaded;
}

function loadAlone<T>(project: Project, file: ConfigFile<T>): Loaded<T> {
  try {
    const path = unlinked(project, join(project.dir, file.name));
    const stats = statOf(path);
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const held = remembered.get(path);
    if (held?.stamp === stamp) return { value: held.value as T };
    const text = stats && readText(path, file.maxBytes, `${ORCHESTRATION}/${file.name}`);
    if (!stats || text === undefined) return { value: lastGood(project, file), missing: true };
    const value = meaningOf(project, file, text);
    if (text !== lastGoodText(project, file.name)) {
      keepAsPrivate(path, lastGoodPath(project, file.name));
      tryWriteState(lastGoodPath(project, file.name), { text });
    }
    if (Date.now() - stats.ctimeMs > RACY_MS) remembered.set(path, { stamp, value });
    return { value };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { value: lastGood(project, file), error: error.message };
  }
}

/** The cause, and what holds meanwhile. */
export function explainBroken(file: ConfigFile<unknown>, { value, error }: Loaded<unknown>): string {
  return `${error}. ${value ? 'The last good version holds' : file.whileBroken}`;
}

/** Reads each file once. A missing one says nothing. */
export function configReader(
  project: Project,
  onError?: (error: string) => void,
): <T>(file: ConfigFile<T>) => T | undefined {
  const values = new Map<ConfigFile<unknown>, unknown>();
  return <T>(file: ConfigFile<T>): T | undefined => {
    if (!values.has(file)) {
      const loaded = loadConfig(project, file);
      if (loaded.error) onError?.(explainBroken(file, loaded));
      values.set(file, loaded.missing ? undefined : loaded.value);
    }
    return values.get(file) as T | undefined;
  };
}

/** For commands: a broken file is bad input, and a missing one says nothing. */
export function requireConfig<T>(project: Project, file: ConfigFile<T>): T | undefined {
  const { value, error, missing } = loadConfig(project, file);
  if (error) throw new InputError(error);
  return missing ? undefined : value;
}
