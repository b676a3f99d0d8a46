/** What people and agents decided. A forge folds the ledger's files away, so this is where a reviewer sees it. */
import type { Decision } from '../../events/types.js';
import type { Guardrail } from '../../features/lessons/guardrail.js';
import { termsOf } from '../../features/lessons/terms.js';
import { isWriting, type Writing, wordingOf, writtenId } from '../../features/lessons/written.js';
import { code } from '../../platform/markdown.js';
import { plural } from '../../platform/text.js';

export interface DecisionRow {
  id: string;
  at: string;
  type: Decision['type'];
  /** Markdown, safe to put in a list item. */
  text: string;
}

/** What instructs agents comes first, so that a flood of other decisions cannot push it off the list. */
const GRAVEST_FIRST: readonly Decision['type'][] = [
  'lesson.accepted',
  'lesson.written',
  'lesson.added',
  'ledger.purged',
  'lesson.retired',
  'preference.set',
  'preference.cleared',
  'preference.chosen',
];

const inFull = (one: Writing): string => [code(one.text), ...termsOf(wordingOf(one), code)].join('; ');

function wording(decision: Decision, textOf: (lesson: string) => string): string {
  switch (decision.type) {
    case 'lesson.added':
    case 'lesson.written': {
      const status =
        decision.by === 'person' ? "as a person's, so agents are told it" : "as an agent's, to be accepted";
      return `Lesson ${code(writtenId(decision))} added ${status}: ${inFull(decision)}`;
    }
    case 'lesson.accepted':
      return `Lesson ${code(decision.lesson)} accepted, so agents are told it${textOf(decision.lesson)}`;
    case 'lesson.retired':
      return `Lesson ${code(decision.lesson)} retired${textOf(decision.lesson)}`;
    case 'preference.set':
      return `Preference set: ${decision.action} delegate ${decision.pattern}`;
    case 'preference.cleared':
      return `Preference cleared: ${decision.pattern}`;
    case 'preference.chosen': {
      const { action, pattern, person } = decision;
      const change = action ? `set: ${action} delegate ${pattern}` : `cleared: ${pattern}`;
      return `Personal preference ${change}, for person ${code(person)} alone`;
    }
    case 'ledger.purged':
      return `Purge: ${plural(decision.events.length, 'event')} ${decision.mode === 'mask' ? 'masked' : 'removed'}`;
  }
}

/** A ruling names its lesson only by id. The text comes from `decisions`, the checkout's `written` or its `lessons`. */
export function decisionRows(
  decisions: readonly Decision[],
  lessons: readonly Guardrail[],
  written: readonly Decision[],
): DecisionRow[] {
  const texts = new Map(lessons.map(({ id, text }) => [id, text]));
  for (const one of [...written, ...decisions]) if (isWriting(one)) texts.set(writtenId(one), inFull(one));
  const textOf = (lesson: string): string =>
    texts.has(lesson) ? `: ${texts.get(lesson)}` : ' (its text is not in this checkout)';
  return decisions
    .toSorted((a, b) => GRAVEST_FIRST.indexOf(a.type) - GRAVEST_FIRST.indexOf(b.type))
    .map((decision) => ({ id: decision.id, at: decision.at, type: decision.type, text: wording(decision, textOf) }));
}
