import { byRevision } from '../../events/order.js';
import type { LessonAdded, LessonRuled } from '../../events/types.js';
import type { DecisionProjection } from '../../store/index.js';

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
