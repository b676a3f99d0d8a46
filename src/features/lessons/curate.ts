import { renew } from '../../engine/renew.js';
import type { Settings } from '../../engine/settings/settings.js';
import type { Draft, LessonAdded } from '../../events/types.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { currentSnapshot } from '../../store/cache/snapshot-cache.js';
import { decideForProject } from '../delegation/answers.js';
import { type Decisions, rulingOn } from '../delegation/preferences.js';
import { writtenId } from './derive.js';
import { refreshLessons } from './refresh.js';

export const MAX_LESSON_CHARS = 400;
/** Past this, nobody is reading them. */
const MAX_PENDING = 50;

type Ruling = 'lesson.accepted' | 'lesson.retired';

const ruling = (held: Decisions, type: Ruling, lesson: string): Draft => ({
  type,
  rev: (rulingOn(held, lesson)?.rev ?? 0) + 1,
  lesson,
});

/** Gives the lesson's id. An agent's lesson would reach every teammate's agent, so it waits for a person. */
export function addLesson(project: Project, settings: Settings, typed: string, by: LessonAdded['by']): string {
  const text = typed.replace(/\s+/g, ' ').trim();
  if (text === '' || text.length > MAX_LESSON_CHARS) {
    throw new InputError(
      `a lesson takes 1 to ${MAX_LESSON_CHARS} characters, and this has ${text.length}; longer text belongs in lessons/notes.md`,
    );
  }
  if (
    by === 'agent' &&
    refreshLessons(project, currentSnapshot(project), 'nobody').lessons.pending.length >= MAX_PENDING
  ) {
    throw new InputError(`${MAX_PENDING} lessons are already waiting for a person; tell the user instead`);
  }
  const [added] = decideForProject(project, settings, () => [{ type: 'lesson.added', rev: 1, text, by }]);
  const id = writtenId(added?.type === 'lesson.added' ? added.text : text);
  if (by === 'person') {
    const isRetired = (held: Decisions): boolean => rulingOn(held, id)?.type === 'lesson.retired';
    decideForProject(project, settings, (held) => (isRetired(held) ? [ruling(held, 'lesson.accepted', id)] : []));
    renew(project, currentSnapshot(project), 'person');
  }
  return id;
}

/** `typed` is a lesson's id or a unique part of it. Accepting a retired lesson brings it back. */
export function ruleOnLesson(project: Project, settings: Settings, typed: string, type: Ruling): string {
  const { guardrails, pending, retired } = refreshLessons(project, currentSnapshot(project), 'nobody').lessons;
  const wanted = typed.trim().toLowerCase();
  const [lesson, other] = [...guardrails, ...pending, ...retired].filter(
    ({ id }) => wanted !== '' && id.includes(wanted),
  );
  if (!lesson || other)
    throw new InputError(`${other ? 'more than one' : 'no'} lesson has the id ${typed}; see "orch lessons --all"`);
  decideForProject(project, settings, (held) => [ruling(held, type, lesson.id)]);
  renew(project, currentSnapshot(project), 'person');
  return lesson.id;
}
