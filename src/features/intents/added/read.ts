/** Intents in files of their own, which count as if `active_intents.yaml` listed them. */
import { join } from 'node:path';
import { firstTooIntricate } from '../../../analysis/scope/compile.js';
import { type ConfigFile, type Loaded, loadConfig } from '../../../engine/config-file.js';
import { InputError } from '../../../platform/errors.js';
import { namesIn, RACY_MS, statOf } from '../../../platform/files.js';
import { unlinked } from '../../../platform/links.js';
import { sumOf } from '../../../platform/lists.js';
import { ORCHESTRATION, type Project } from '../../../platform/project.js';
import { grouped } from '../../../platform/text.js';
import { MAX_BYTES, MAX_GLOBS, MAX_INTENTS, parseAdded } from '../file/parse.js';
import { ADDED_FOLDER, type Added, findIntent, type Intents } from '../intent.js';

const FOLDER = `${ORCHESTRATION}/${ADDED_FOLDER}`;

/** The folder may hold as much as the list. */
export function requireRoom(files: number, bytes: number): void {
  if (files > MAX_INTENTS || bytes > MAX_BYTES)
    throw new InputError(`${FOLDER}: the limit is ${grouped(MAX_INTENTS)} intents and ${grouped(MAX_BYTES)} bytes`);
}

/** The files to read among a folder's names, in an order that every clone agrees on. */
export function addedFiles(names: readonly string[]): ConfigFile<Added>[] {
  const wanted = names.filter((name) => /^[^.].*\.ya?ml$/i.test(name)).sort();
  requireRoom(wanted.length, 0);
  let chars = 0;
  return wanted.map((base) => {
    const name = `${ADDED_FOLDER}/${base}`;
    const parse = (text: string): Added => {
      chars += text.length;
      requireRoom(wanted.length, chars);
      return parseAdded(text, name);
    };
    return { name, maxBytes: MAX_BYTES, parse, whileBroken: '' };
  });
}

/** Holds the files together to the limits of one list. */
export function withinLimits(added: Added[]): Added[] {
  if (sumOf(added, ({ scope }) => scope.length) > MAX_GLOBS)
    throw new InputError(`${FOLDER}: the scopes have more than ${grouped(MAX_GLOBS)} globs`);
  const slow = firstTooIntricate(added)?.owner;
  if (slow) throw new InputError(`${ORCHESTRATION}/${slow.file}: the scope has too many alternatives to match in time`);
  return added;
}

/** Of several with one id, the list's holds, and otherwise the first file's. */
export function withAdded(listed: Intents, added: readonly Added[]): Intents {
  const ids = new Set(listed.all.map(({ id }) => id.toLowerCase()));
  const unlisted = added.filter(({ id }) => ids.size < ids.add(id.toLowerCase()).size);
  return added.length > 0 ? { ...listed, all: [...listed.all, ...unlisted], added } : listed;
}

/** The files whose id another entry has, each with that entry. */
export function outranked(intents: Intents): { loser: Added; by: string | undefined }[] {
  return (intents.added ?? []).flatMap((loser) => {
    const by = findIntent(intents, loser.id)?.file;
    return by === loser.file ? [] : [{ loser, by }];
  });
}

interface Kept {
  stamp: string;
  added: Added[];
}

/** What this process last read in each folder, so that a server need not read every file for every hook. */
const remembered = new Map<string, Kept>();

function loadFiles(project: Project): Loaded<Added[]> {
  const dir = join(project.dir, ADDED_FOLDER);
  if (!statOf(dir)?.isDirectory()) return { value: [] };
  const files = addedFiles(namesIn(unlinked(project, dir)));
  const stats = files.map(({ name }) => statOf(join(project.dir, name)));
  requireRoom(
    files.length,
    sumOf(stats, (one) => one?.size ?? 0),
  );
  const stamp = files.map(({ name }, at) => `${name} ${stats[at]?.ino} ${stats[at]?.ctimeMs}`).join('\n');
  const kept = remembered.get(dir);
  if (kept?.stamp === stamp) return { value: kept.added };
  const loaded = files.map((file) => loadConfig(project, file));
  const added = withinLimits(loaded.flatMap(({ value, missing }) => (value && !missing ? [value] : [])));
  const error = loaded.find((one) => one.error)?.error;
  if (!error && stats.every((one) => one && Date.now() - one.ctimeMs > RACY_MS)) remembered.set(dir, { stamp, added });
  return { value: added, error };
}

/** A broken file keeps its last good version, and the others hold. Past a limit of the folder, none does. */
export function loadAdded(project: Project): Loaded<Added[]> {
  try {
    return loadFiles(project);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { value: [], error: error.message };
  }
}
