import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../platform/errors.js';
import { encodedLike, unlessMissing, writeAtomic } from '../../../platform/files.js';
import { unlinked } from '../../../platform/links.js';
import type { Project } from '../../../platform/project.js';
import { ORCHESTRATION } from '../../../platform/project.js';
import { decode } from '../../../platform/text.js';
import type { Intents } from '../intent.js';
import { INTENTS_FILE, requireIntents } from '../load.js';
import { parseIntents } from './parse.js';

/** Writes an edit only if the file then reads as `expected`, so an unusual layout can never be damaged. */
export function rewriteIntents(
  project: Project,
  edit: (text: string) => string,
  expected: (after: Intents) => boolean,
  changed?: string,
): Intents {
  const others = ({ all }: Intents): string => JSON.stringify(all.filter(({ id }) => id !== changed));
  const before = others(requireIntents(project));
  const path = unlinked(project, join(project.dir, INTENTS_FILE.name));
  const bytes = unlessMissing(() => readFileSync(path));
  const text = edit(bytes ? decode(bytes) : '');
  const after = parseIntents(text);
  if (!expected(after) || others(after) !== before) {
    throw new InputError(
      `${ORCHESTRATION}/${INTENTS_FILE.name} has a layout that orch cannot edit safely; please make this change by hand`,
    );
  }
  writeAtomic(path, encodedLike(bytes, text));
  return after;
}
