import { byRevision } from '../../events/order.js';
import type { PreferenceCleared, PreferenceSet } from '../../events/types.js';
import { PATTERNS, type Pattern } from '../../events/values.js';
import type { DecisionProjection } from '../../store/index.js';

export type Preference = PreferenceSet['action'];

/** The winning decision for each pattern. */
export type Preferences = Partial<Record<Pattern, PreferenceSet | PreferenceCleared>>;

/** Highest revision wins, so clones agree whatever their clocks or merge order. */
export const PREFERENCES: DecisionProjection<Preferences> = {
  over: 'decisions',
  initial: () => ({}),
  evolve(state, event): Preferences {
    if (event.type !== 'preference.set' && event.type !== 'preference.cleared') return state;
    const held = state[event.pattern];
    return held && byRevision(event, held) <= 0 ? state : { ...state, [event.pattern]: event };
  },
};

export function preferenceFor(preferences: Preferences, pattern: Pattern): Preference | undefined {
  const held = preferences[pattern];
  return held?.type === 'preference.set' ? held.action : undefined;
}

/** The patterns that have a preference. */
export function preferencesOf(preferences: Preferences): Partial<Record<Pattern, Preference>> {
  const pairs = PATTERNS.map((pattern) => [pattern, preferenceFor(preferences, pattern)]);
  return Object.fromEntries(pairs.filter(([, preference]) => preference));
}
