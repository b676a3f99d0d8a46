import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Author } from '../../engine/feature.js';
import { writeAtomic } from '../../platform/files.js';
import { isTracked } from '../../platform/git.js';
import { mayBeStashed, type Project } from '../../platform/project.js';
import type { Store } from '../../store/index.js';
import type { Lessons } from './derive.js';
import { LESSONS } from './derive.js';
import { composeFile, LESSONS_FILE, NOTES_FILE, readLessonsText, typedText } from './file.js';
import { renderLessons } from './render.js';

export interface Refreshed {
  lessons: Lessons;
  /** For a model: without the file's header and footer. Empty when there is nothing to say. */
  body: string;
  /** The whole file as it should be. */
  text: string;
  /** How the file was found. `edited` means that it holds text which a person typed. */
  found: 'current' | 'missing' | 'behind' | 'edited';
  written: boolean;
}

/** The lessons and the notes together. */
export function compose(project: Project, lessons: Lessons): { body: string; text: string } {
  const notes = readLessonsText(project, NOTES_FILE)?.trim();
  const body = [renderLessons(lessons), notes && `## Notes\n\n${notes}`].filter(Boolean).join('\n\n');
  return { body, text: composeFile(body) };
}

/**
 * Updates `lessons/CLAUDE.md` if it changed. A `hook` skips a tracked or edited file. A `person` always writes it,
 * after moving typed text to the notes. `nobody` writes nothing.
 */
export function writeLessons(project: Project, lessons: Lessons, by: Author): Refreshed {
  let fresh = compose(project, lessons);
  const existing = readLessonsText(project, LESSONS_FILE);
  if (existing === fresh.text) return { lessons, ...fresh, found: 'current', written: false };
  const typed = existing && typedText(existing, fresh.text);
  const found = typed ? 'edited' : existing === undefined ? 'missing' : 'behind';
  const allowed =
    by === 'person' ||
    (by === 'hook' &&
      !typed &&
      !isTracked(project.root, LESSONS_FILE) &&
      !mayBeStashed(project, join(project.root, LESSONS_FILE)));
  if (!allowed || !existsSync(project.dir)) return { lessons, ...fresh, found, written: false };
  if (typed) {
    const notes = readLessonsText(project, NOTES_FILE)?.trimEnd();
    writeAtomic(join(project.root, NOTES_FILE), `${notes ? `${notes}\n\n` : ''}${typed}\n`);
    fresh = compose(project, lessons);
  }
  writeAtomic(join(project.root, LESSONS_FILE), fresh.text);
  return { lessons, ...fresh, found, written: true };
}

/** `writeLessons`, with the lessons of the ledger as it is now. */
export function refreshLessons(store: Store, by: Author): Refreshed {
  return writeLessons(store.project, store.aggregate(LESSONS), by);
}
