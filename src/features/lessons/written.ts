import { byRevision } from '../../events/order.js';
import type { LedgerEvent, LessonAdded, LessonRuled, LessonWritten } from '../../events/types.js';
import { groupBy, unlessEmpty } from '../../platform/lists.js';
import { prose } from '../../platform/markdown.js';
import { sha256 } from '../../platform/sha256.js';
import type { DecisionProjection } from '../../store/index.js';
import type { RuleEntry } from '../rules/file/format.js';
import { entryOf } from '../rules/proposal.js';
import { acceptableId, type Guardrail } from './guardrail.js';

export type Writing = LessonAdded | LessonWritten;

/** The lessons that people and agents wrote, and what people ruled on any lesson. */
export interface Written {
  added: Writing[];
  /** The winning ruling, by the lesson's id. */
  rulings: Map<string, LessonRuled>;
}

/** All that a person accepts with a written lesson. */
export interface Wording {
  text: string;
  paths?: string[];
  rule?: RuleEntry;
}

export type Lesson = Guardrail & Pick<Wording, 'rule'>;
export type WrittenLesson = Lesson & { byPerson: boolean };
export type Status = 'active' | 'pending' | 'retired';

export function isWriting(event: LedgerEvent): event is Writing {
  return event.type === 'lesson.added' || event.type === 'lesson.written';
}

export const WRITTEN: DecisionProjection<Written> = {
  over: 'decisions',
  initial: () => ({ added: [], rulings: new Map() }),
  evolve(state, event): Written {
    if (isWriting(event)) state.added.push(event);
    if (event.type !== 'lesson.accepted' && event.type !== 'lesson.retired') return state;
    const held = state.rulings.get(event.lesson);
    if (!held || byRevision(event, held) > 0) state.rulings.set(event.lesson, event);
    return state;
  },
};

export function wordingOf(event: Writing): Wording {
  if (event.type === 'lesson.added') return { text: event.text };
  const [paths, rule] = [unlessEmpty(event.paths ?? []), event.rule && entryOf(event.rule)];
  return { text: event.text, ...(paths && { paths }), ...(rule && { rule }) };
}

/** Covers the text, the paths and the rule. With either of those it is longer, so no bare text can share it. */
export function writtenId(event: Writing): string {
  const wording = wordingOf(event);
  if (!wording.paths && !wording.rule) return acceptableId('written', wording.text);
  return `written-${sha256(JSON.stringify(wording)).slice(0, 16)}`;
}

export const isWrittenId = (id: string): boolean => id.startsWith('written-');

export function writtenLessons({ added }: Pick<Written, 'added'>): WrittenLesson[] {
  return [...groupBy(added, writtenId)].map(([id, same]) => {
    const { text, ...terms } = wordingOf(same[0] as Writing);
    return {
      id,
      kind: 'written',
      text: prose(text),
      count: same.length,
      evidence: same.map((one) => one.id),
      ...terms,
      byPerson: same.some(({ by }) => by === 'person'),
    };
  });
}

export function statusOf({ id, byPerson }: WrittenLesson, { rulings }: Written): Status {
  const ruling = rulings.get(id)?.type;
  if (ruling === 'lesson.retired') return 'retired';
  return byPerson || ruling ? 'active' : 'pending';
}

/** The lessons in force that have paths, the latest last. */
export function pathLessons(written: Written): WrittenLesson[] {
  const added = written.added.filter((one) => one.type === 'lesson.written' && one.paths?.length);
  return writtenLessons({ added }).filter((lesson) => statusOf(lesson, written) === 'active');
}
