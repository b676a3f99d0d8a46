import type { Engine } from '../../engine/engine.js';
import type { Draft } from '../../events/types.js';
import { InputError } from '../../platform/errors.js';
import { type Adopted, adoptRule, proposalFrom, ruleInForce } from '../rules/proposal.js';
import type { Rule } from '../rules/rule.js';
import { LESSONS } from './derive.js';
import { noteAsKnown } from './known.js';
import { globsFrom } from './paths.js';
import { MOST_CHARS, termsOf } from './terms.js';
import { MAX_PATH_LESSONS } from './touch.js';
import {
  type Lesson,
  pathLessons,
  type Status,
  statusOf,
  WRITTEN,
  type Writing,
  type Written,
  type WrittenLesson,
  wordingOf,
  writtenId,
  writtenLessons,
} from './written.js';

export const MAX_LESSON_CHARS = 400;
/** The most lessons by agents that may wait for a person. */
const MAX_PENDING = 50;

type Ruling = 'lesson.accepted' | 'lesson.retired';

/** A lesson as someone typed it. */
export interface Proposal {
  text: string;
  paths?: readonly string[];
  /** Where `paths` start. By default the project's root. */
  cwd?: string;
  /** As in `rules.yaml`, though the id may be left out. */
  rule?: Record<string, unknown>;
}

const ruling = ({ rulings }: Written, type: Ruling, lesson: string): Draft => ({
  type,
  rev: (rulings.get(lesson)?.rev ?? 0) + 1,
  lesson,
});

function draftOf({ project }: Engine, typed: Proposal, by: Writing['by']): Extract<Draft, { by: unknown }> {
  const text = typed.text.replace(/\s+/g, ' ').trim();
  if (text === '' || text.length > MAX_LESSON_CHARS) {
    throw new InputError(
      `a lesson takes 1 to ${MAX_LESSON_CHARS} characters, and this has ${text.length}; longer text belongs in lessons/notes.md`,
    );
  }
  const paths = typed.paths?.length ? globsFrom(typed.paths, project, typed.cwd ?? project.root) : undefined;
  const rule = typed.rule && proposalFrom(project, typed.rule, text);
  return paths || rule
    ? { type: 'lesson.written', rev: 1, text, by, paths, rule }
    : { type: 'lesson.added', rev: 1, text, by };
}

/** Masked text still reads. A masked path or rule would match something else than was meant. */
function refuseAltered(draft: Draft, stored: Writing): void {
  if (draft.type !== 'lesson.written' || stored.type !== 'lesson.written') return;
  const matched = ({ paths, rule }: typeof draft): string => JSON.stringify([paths, { ...rule, say: undefined }]);
  if (matched(draft) !== matched(stored)) {
    throw new InputError(
      'the paths or the rule hold what the ledger does not store: a secret, an address, an absolute path or an entry of over 500 characters',
    );
  }
  if (termsOf(wordingOf(stored)).some((line) => line.length > MOST_CHARS))
    throw new InputError(`a lesson's paths and its rule take at most ${MOST_CHARS} characters each`);
}

function refuseOneMorePending(written: Written): void {
  if (writtenLessons(written).filter((one) => statusOf(one, written) === 'pending').length > MAX_PENDING)
    throw new InputError(`${MAX_PENDING} lessons are already waiting for a person; tell the user instead`);
}

function refuseOneMorePath(written: Written, { id, paths }: Lesson): void {
  if (paths && pathLessons(written).filter((other) => other.id !== id).length >= MAX_PATH_LESSONS)
    throw new InputError(`${MAX_PATH_LESSONS} lessons already have paths; retire one first`);
}

/** Records a lesson. An agent's waits for a person, since it would reach every teammate's agent. No rule is added. */
export function writeLesson(engine: Engine, typed: Proposal, by: Writing['by']): Lesson & { status: Status } {
  const draft = draftOf(engine, typed, by);
  const lesson = engine.append(undefined, (journal) => {
    journal.add([draft]);
    const stored = journal.events[0] as Writing;
    refuseAltered(draft, stored);
    // The id goes by the text as it is stored, with its secrets masked.
    const id = writtenId(stored);
    const held = journal.stateOf(WRITTEN);
    if (by === 'person' && held.rulings.get(id)?.type === 'lesson.retired')
      journal.add([ruling(held, 'lesson.accepted', id)]);
    const written = journal.stateOf(WRITTEN);
    const added = writtenLessons(written).find((one) => one.id === id) as WrittenLesson;
    const status = statusOf(added, written);
    if (status === 'pending') refuseOneMorePending(written);
    if (status === 'active') refuseOneMorePath(written, added);
    return { ...added, status };
  });
  if (by === 'person') {
    noteAsKnown(engine.store, lesson);
    engine.refresh('person');
  }
  return lesson;
}

/** `writeLesson` for a bare text. Returns the id. */
export function addLesson(engine: Engine, text: string, by: Writing['by']): string {
  return writeLesson(engine, { text }, by).id;
}

/** The lesson that has the id `typed`, or else the only one whose id contains it. */
function findLesson({ store }: Engine, typed: string): Lesson {
  const { guardrails, pending, retired } = store.aggregate(LESSONS);
  const wanted = typed.trim().toLowerCase();
  const like = [...guardrails, ...pending, ...retired].filter(({ id }) => wanted !== '' && id.includes(wanted));
  const lesson = like.length === 1 ? like[0] : like.find(({ id }) => id === wanted);
  if (lesson) return lesson;
  throw new InputError(
    `${like.length > 0 ? 'more than one' : 'no'} lesson has the id ${typed}; see "orch lessons --all"`,
  );
}

function ruleOn(engine: Engine, lesson: Lesson, type: Ruling): void {
  engine.append(undefined, (journal) => journal.add([ruling(journal.stateOf(WRITTEN), type, lesson.id)]));
  if (type === 'lesson.accepted') noteAsKnown(engine.store, lesson);
  engine.refresh('person');
}

/** Also brings a retired lesson back. Its rule goes first, so that a lesson whose rule cannot be added keeps waiting. */
export function acceptLesson(engine: Engine, typed: string): { id: string; adopted?: Adopted } {
  const lesson = findLesson(engine, typed);
  refuseOneMorePath(engine.store.aggregate(WRITTEN), lesson);
  const adopted = lesson.rule && adoptRule(engine.project, lesson.rule);
  ruleOn(engine, lesson, 'lesson.accepted');
  return { id: lesson.id, adopted };
}

/** A rule that came with the lesson `stays`, since `rules.yaml` is the team's to edit. */
export function retireLesson(engine: Engine, typed: string): { id: string; stays?: Rule } {
  const lesson = findLesson(engine, typed);
  ruleOn(engine, lesson, 'lesson.retired');
  return { id: lesson.id, stays: lesson.rule && ruleInForce(engine.project, lesson.rule) };
}
