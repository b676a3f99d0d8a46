import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../platform/errors.js';
import { encodedLike, unlessMissing, writeAtomic } from '../../../platform/files.js';
import { unlinked } from '../../../platform/links.js';
import type { Project } from '../../../platform/project.js';
import { ORCHESTRATION } from '../../../platform/project.js';
import { decode, grouped } from '../../../platform/text.js';
import { type Added, type Intents, LIST_FILE } from '../intent.js';
import { requireIntents } from '../load.js';
import { MAX_BYTES, parseAdded, parseIntents } from './parse.js';

/** Writes an edit only if `isRight` accepts it, so an unusual layout can never be damaged. */
function rewrite(
  project: Project,
  file: string,
  edit: (text: string) => string,
  isRight: (before: string, after: string) => boolean,
): string {
  const path = unlinked(project, join(project.dir, file));
  const bytes = unlessMissing(() => readFileSync(path));
  const before = bytes ? decode(bytes) : '';
  const after = edit(before);
  if (Buffer.byteLength(after) > MAX_BYTES)
    throw new InputError(`${ORCHESTRATION}/${file} would pass ${grouped(MAX_BYTES)} bytes; delete finished intents`);
  if (!isRight(before, after)) {
    throw new InputError(
      `${ORCHESTRATION}/${file} has a layout that orch cannot edit safely; please make this change by hand`,
    );
  }
  if (after !== before) writeAtomic(path, encodedLike(bytes, after));
  return after;
}

/** Edits the list, which must then read as `expected`, with no intent but `changed` other than it was. */
export function rewriteIntents(
  project: Project,
  edit: (text: string) => string,
  expected: (after: Intents) => boolean,
  changed?: string,
): Intents {
  requireIntents(project);
  const others = (text: string): string => JSON.stringify(parseIntents(text).all.filter(({ id }) => id !== changed));
  const isRight = (before: string, after: string): boolean =>
    expected(parseIntents(after)) && others(after) === others(before);
  return parseIntents(rewrite(project, LIST_FILE, edit, isRight));
}

/** The same for an intent in a file of its own. */
export function rewriteAdded(
  project: Project,
  file: string,
  edit: (text: string) => string,
  expected: (after: Added) => boolean,
): void {
  rewrite(project, file, edit, (_, after) => expected(parseAdded(after, file)));
}
