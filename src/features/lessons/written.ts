import { byRevision } from '../../events/order.js';
import type { LessonAdded, LessonRuled } from '../../events/types.js';
import { prose } from '../../platform/markdown.js';
import type { DecisionProjection } from '../../store/index.js';
import { acceptableId, type Guardrail } from './guardrail.js';

/** The lessons that people and agents wrote, and what people ruled on any lesson. */
export interface Written {
  added: LessonAdded[];
  /** The winning ruling, by the lesson's id. */
  rulings: Map<string, LessonRuled>;
}

export const WRITTEN: DecisionProjection<Written> = {
  over: 'decisions',
  initial: () => ({ added: [], rulings: new Map() }),
  evolve(state, event): Written {
    if (event.type === 'lesson.added') state.added.push(event);
    if (event.type !== 'lesson.accepted' && event.type !== 'lesson.retired') return state;
    const held = state.rulings.get(event.lesson);
    if (!held || byRevision(event, held) > 0) state.rulings.set(event.lesson, event);
    return state;
  },
};

export const writtenId = (text: string): string => acceptableId('written', text);

export function writtenLessons({ added }: Written): (Guardrail & { byPerson: boolean })[] {
  return [...new Set(added.map(({ text }) => text))].map((text) => {
    const same = added.filter((one) => one.text === text);
    const evidence = same.map(({ id }) => id);
    return {
      id: writtenId(text),
      kind: 'written',
      text: prose(text),
      count: same.length,
      evidence,
      byPerson: same.some(({ by }) => by === 'person'),
    };
  });
}
