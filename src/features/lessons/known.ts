/** What the person of this clone has written, accepted or been shown. It is kept where no pull can reach. */
import { join } from 'node:path';
import { stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import type { Store } from '../../store/index.js';
import { type Lesson, WRITTEN, type Written } from './written.js';

/** More than are in force, so that a switch of branches and back is no news. */
const MOST_REMEMBERED = 5000;

const pathOf = (project: Project): string => join(project.common, 'known-lessons');

export const digestOf = (text: string): string => sha256(text).slice(0, 32);

/** Goes by all that it says and the ruling that lets it in, so a change under an old id is new, as is a retired one's return. */
export function digestOfLesson({ id, kind, text, paths, rule }: Lesson, { rulings }: Written): string {
  const lasting = kind === 'fragile' ? text.replace(/\d+ of \d+ edits broke it\.$/, '') : text;
  const terms = paths || rule ? `\n${JSON.stringify([paths, rule])}` : '';
  return digestOf(`${rulings.get(id)?.id ?? ''} ${lasting}${terms}`);
}

export function readKnown(project: Project): string[] {
  return stringsOf(readState<{ known: string[] }>(pathOf(project), ({ known }) => Array.isArray(known))?.known);
}

export function addToKnown(project: Project, digests: readonly string[]): void {
  const added = new Set(digests);
  const earlier = readKnown(project).filter((digest) => !added.has(digest));
  tryWriteState(pathOf(project), { known: [...earlier.slice(-MOST_REMEMBERED), ...added] });
}

/** For a lesson that the person has just written or accepted. */
export function noteAsKnown(store: Store, lesson: Lesson): void {
  addToKnown(store.project, [digestOfLesson(lesson, store.aggregate(WRITTEN))]);
}
