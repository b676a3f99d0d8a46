import { byRevision } from '../events/order.js';
import type { Decision, PreferenceCleared, PreferenceSet } from '../events/types.js';
import { PATTERNS, type Pattern } from '../events/values.js';

export type Preference = PreferenceSet['action'];

/** What people have settled for the project. Folding in any order, with any repeats, gives the same result. */
export interface Decisions {
  /** The winning decision for each pattern. */
  preferences: Partial<Record<Pattern, PreferenceSet | PreferenceCleared>>;
}

export const NO_DECISIONS: Decisions = { preferences: {} };

export function evolveDecisions(state: Decisions, event: Decision): Decisions {
  if (!('pattern' in event)) return state;
  const held = state.preferences[event.pattern];
  if (held && byRevision(event, held) <= 0) return state;
  return { ...state, preferences: { ...state.preferences, [event.pattern]: event } };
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
