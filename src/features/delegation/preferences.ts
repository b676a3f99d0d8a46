import { byRevision } from '../../events/order.js';
import type { Decision, LessonAdded, LessonRuled, PreferenceCleared, PreferenceSet } from '../../events/types.js';
import { PATTERNS, type Pattern } from '../../events/values.js';

export type Preference = PreferenceSet['action'];

/** What people have settled for the project. Folding in any order, with any repeats, gives the same result. */
export interface Decisions {
  /** The winning decision for each pattern. */
  preferences: Partial<Record<Pattern, PreferenceSet | PreferenceCleared>>;
  /** By id. */
  lessons: LessonAdded[];
  /** The winning ruling for each lesson. */
  rulings: Record<string, LessonRuled>;
}

export const NO_DECISIONS: Decisions = { preferences: {}, lessons: [], rulings: {} };

export function rulingOn(state: Decisions, lesson: string): LessonRuled | undefined {
  return Object.hasOwn(state.rulings, lesson) ? state.rulings[lesson] : undefined;
}

export function evolveDecisions(state: Decisions, event: Decision): Decisions {
  const wins = (held: Decision | undefined): boolean => !held || byRevision(event, held) > 0;
  switch (event.type) {
    case 'preference.set':
    case 'preference.cleared':
      return wins(state.preferences[event.pattern])
        ? { ...state, preferences: { ...state.preferences, [event.pattern]: event } }
        : state;
    case 'lesson.added':
      return state.lessons.some(({ id }) => id === event.id)
        ? state
        : { ...state, lessons: [...state.lessons, event].sort(byRevision) };
    case 'lesson.accepted':
    case 'lesson.retired':
      return wins(rulingOn(state, event.lesson))
        ? { ...state, rulings: { ...state.rulings, [event.lesson]: event } }
        : state;
    case 'ledger.purged':
      return state;
  }
}

export function foldDecisions(events: readonly Decision[]): Decisions {
  return events.toSorted(byRevision).reduce(evolveDecisions, NO_DECISIONS);
}

export function preferenceFor(state: Decisions, pattern: Pattern): Preference | undefined {
  const held = state.preferences[pattern];
  return held?.type === 'preference.set' ? held.action : undefined;
}

export function preferencesOf(state: Decisions): Partial<Record<Pattern, Preference>> {
  const pairs = PATTERNS.map((pattern) => [pattern, preferenceFor(state, pattern)]);
  return Object.fromEntries(pairs.filter(([, preference]) => preference));
}
