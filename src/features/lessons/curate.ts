import type { Engine } from '../../engine/engine.js';
import type { Draft, LessonAdded } from '../../events/types.js';
import { InputError } from '../../platform/errors.js';
import { prose } from '../../platform/markdown.js';
import { LESSONS } from './derive.js';
import { noteAsKnown } from './known.js';
import type { Written } from './written.js';
import { WRITTEN, writtenId } from './written.js';

export const MAX_LESSON_CHARS = 400;
/** The most lessons by agents that may wait for a person. */
const MAX_PENDING = 50;

type Ruling = 'lesson.accepted' | 'lesson.retired';

const ruling = ({ rulings }: Written, type: Ruling, lesson: string): Draft => ({
  type,
  rev: (rulings.get(lesson)?.rev ?? 0) + 1,
  lesson,
});

/** Adds a lesson and returns its id. An agent's waits for a person, since it would reach every teammate's agent. */
export function addLesson(engine: Engine, typed: string, by: LessonAdded['by']): string {
  const text = typed.replace(/\s+/g, ' ').trim();
  if (text === '' || text.length > MAX_LESSON_CHARS) {
    throw new InputError(
      `a lesson takes 1 to ${MAX_LESSON_CHARS} characters, and this has ${text.length}; longer text belongs in lessons/notes.md`,
    );
  }
  const waiting = (): number => engine.store.aggregate(LESSONS).pending.filter(({ kind }) => kind === 'written').length;
  if (by === 'agent' && waiting() >= MAX_PENDING) {
    throw new InputError(`${MAX_PENDING} lessons are already waiting for a person; tell the user instead`);
  }
  const stored = engine.append(undefined, (journal) => {
    journal.add([{ type: 'lesson.added', rev: 1, text, by }]);
    const held = journal.stateOf(WRITTEN);
    // The id goes by the text as it is stored, with its secrets masked.
    const masked = (journal.events[0] as LessonAdded).text;
    const revives = by === 'person' && held.rulings.get(writtenId(masked))?.type === 'lesson.retired';
    if (revives) journal.add([ruling(held, 'lesson.accepted', writtenId(masked))]);
    return masked;
  });
  if (by === 'person') {
    noteAsKnown(engine.store, { id: writtenId(stored), kind: 'written', text: prose(stored) });
    engine.refresh('person');
  }
  return writtenId(stored);
}

/** Accepts or retires the lesson whose id contains `typed`. Accepting a retired lesson brings it back. */
export function ruleOnLesson(engine: Engine, typed: string, type: Ruling): string {
  const { guardrails, pending, retired } = engine.store.aggregate(LESSONS);
  const wanted = typed.trim().toLowerCase();
  const [lesson, other] = [...guardrails, ...pending, ...retired].filter(
    ({ id }) => wanted !== '' && id.includes(wanted),
  );
  if (!lesson || other)
    throw new InputError(`${other ? 'more than one' : 'no'} lesson has the id ${typed}; see "orch lessons --all"`);
  engine.append(undefined, (journal) => journal.add([ruling(journal.stateOf(WRITTEN), type, lesson.id)]));
  if (type === 'lesson.accepted') noteAsKnown(engine.store, lesson);
  engine.refresh('person');
  return lesson.id;
}
