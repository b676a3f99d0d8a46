import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../platform/errors.js';
import { unlessMissing } from '../../platform/files.js';
import { unlinked } from '../../platform/links.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { decode, grouped } from '../../platform/text.js';

const MAX_FILE_BYTES = 1024 * 1024;

/** A file of a module. Its hash and its text come from one read, so what was checked is what runs. */
export interface Source {
  /** From the project's root. */
  path: string;
  sha256: string;
  bytes: number;
  text: string;
}

/** Throws an `InputError` unless `path` is a regular file within the limit, with no link on the way to it. */
export function readSource(project: Project, path: string): Source {
  const refusal = (cause: string): InputError => new InputError(`${path}: ${cause}`);
  if (path.includes('\0')) throw refusal('does not exist');
  const absolute = unlinked(project, join(project.root, path));
  let reached = project.root;
  // `unlinked` has judged `.orchestration`, which may be a link of the person's own.
  for (const name of path.startsWith(`${ORCHESTRATION}/`) ? [] : path.split('/')) {
    reached = join(reached, name);
    if (unlessMissing(() => lstatSync(reached))?.isSymbolicLink()) {
      throw refusal('is reached through a symbolic link, which orch does not follow');
    }
  }
  const stats = unlessMissing(() => lstatSync(absolute));
  if (!stats) throw refusal('does not exist');
  if (!stats.isFile()) throw refusal('is not a file');
  if (stats.size > MAX_FILE_BYTES) {
    throw refusal(`is ${grouped(stats.size)} bytes; the limit is ${grouped(MAX_FILE_BYTES)}`);
  }
  const content = readFileSync(absolute);
  return { path, sha256: sha256(content), bytes: content.length, text: decode(content) };
}
