import { byRevision } from '../../events/order.js';
import type { PreferenceChosen, PreferenceCleared, PreferenceSet } from '../../events/types.js';
import { PATTERNS, type Pattern } from '../../events/values.js';
import { lazy } from '../../platform/lists.js';
import type { DecisionProjection } from '../../store/index.js';

export type Preference = PreferenceSet['action'];

/** The winning decision for each pattern. */
export type ProjectPreferences = Partial<Record<Pattern, PreferenceSet | PreferenceCleared>>;

/** The project's. Highest revision wins, so clones agree whatever their clocks or merge order. */
export const PREFERENCES: DecisionProjection<ProjectPreferences> = {
  over: 'decisions',
  initial: () => ({}),
  evolve(state, event): ProjectPreferences {
    if (event.type !== 'preference.set' && event.type !== 'preference.cleared') return state;
    const held = state[event.pattern];
    return held && byRevision(event, held) <= 0 ? state : { ...state, [event.pattern]: event };
  },
};

/** The winning decision for each pattern and person. */
type PersonalPreferences = Partial<Record<Pattern, Record<string, PreferenceChosen>>>;

/** Decisions come by rising revision, so the last one wins. */
const PERSONAL_PREFERENCES: DecisionProjection<PersonalPreferences> = {
  over: 'decisions',
  initial: () => ({}),
  evolve(state, event): PersonalPreferences {
    if (event.type !== 'preference.chosen') return state;
    return { ...state, [event.pattern]: { ...state[event.pattern], [event.person]: event } };
  },
};

/** The preferences as one person meets them. */
export interface Preferences {
  project: ProjectPreferences;
  personal: PersonalPreferences;
  /** Undefined with no git identity. Called only where the answer matters, since it reads git's settings. */
  person(): string | undefined;
}

type Decided = <State>(projection: DecisionProjection<State>) => State;

export function preferencesIn(decided: Decided, person: () => string | undefined = () => undefined): Preferences {
  return { project: decided(PREFERENCES), personal: decided(PERSONAL_PREFERENCES), person: lazy(person) };
}

/** The person's own latest decision, which may be to have no preference. */
export function ownDecision({ personal, person }: Preferences, pattern: Pattern): PreferenceChosen | undefined {
  return personal[pattern]?.[person() ?? ''];
}

export function ownPreference(preferences: Preferences, pattern: Pattern): Preference | undefined {
  return ownDecision(preferences, pattern)?.action;
}

export function projectPreference({ project }: Preferences, pattern: Pattern): Preference | undefined {
  const held = project[pattern];
  return held?.type === 'preference.set' ? held.action : undefined;
}

/** What holds for the person: their own preference, or else the project's. */
export function preferenceFor(preferences: Preferences, pattern: Pattern): Preference | undefined {
  return ownPreference(preferences, pattern) ?? projectPreference(preferences, pattern);
}

/** The patterns for which a preference holds. */
export function preferencesOf(preferences: Preferences): Partial<Record<Pattern, Preference>> {
  const pairs = PATTERNS.map((pattern) => [pattern, preferenceFor(preferences, pattern)]);
  return Object.fromEntries(pairs.filter(([, preference]) => preference));
}

/** For a person to read: what holds, and whose it is. */
export function describePreference(preferences: Preferences, pattern: Pattern): string {
  const [own, shared] = [ownPreference(preferences, pattern), projectPreference(preferences, pattern)];
  if (!own) return shared ? `${shared} (the project's)` : 'ask';
  return `${own} (yours${shared ? `; the project's is ${shared}` : ''})`;
}

export function describePreferences(preferences: Preferences): string {
  const held = PATTERNS.filter((pattern) => preferenceFor(preferences, pattern));
  return held.map((pattern) => `${pattern} ${describePreference(preferences, pattern)}`).join(', ') || 'none';
}
