import type { Draft, SuggestionMade } from '../../events/types.js';
import { ANSWERS, type Answer, type Pattern } from '../../events/values.js';
import { ownDecision, type Preference, type Preferences, projectPreference } from './preferences.js';
import type { Delegation } from './projection.js';

/** The event that stores the project's preference, or clears it when `action` is undefined. None if nothing changes. */
export function changePreference(preferences: Preferences, pattern: Pattern, action: Preference | undefined): Draft[] {
  if (projectPreference(preferences, pattern) === action) return [];
  const rev = (preferences.project[pattern]?.rev ?? 0) + 1;
  return [action ? { type: 'preference.set', rev, pattern, action } : { type: 'preference.cleared', rev, pattern }];
}

/** The same for the person's own preference. With no git identity, that is the project's. */
export function changeOwnPreference(
  preferences: Preferences,
  pattern: Pattern,
  action: Preference | undefined,
): Draft[] {
  const [person, held] = [preferences.person(), ownDecision(preferences, pattern)];
  if (!person) return changePreference(preferences, pattern, action);
  return held?.action === action
    ? []
    : [{ type: 'preference.chosen', rev: (held?.rev ?? 0) + 1, person, pattern, action }];
}

/** The event that says whose the next suggestion or answer is, unless the session has said so. */
export function identify(state: Delegation, person: string | undefined): Draft[] {
  return state.person === person ? [] : [{ type: 'person.identified', person }];
}

export function accepts(answer: Answer): boolean {
  return answer === 'yes' || answer === 'always';
}

export function recordAnswer(
  state: Delegation,
  preferences: Preferences,
  { id, pattern }: SuggestionMade,
  answer: Answer,
): Draft[] {
  const outcome = accepts(answer) ? 'accepted' : 'rejected';
  return [
    ...identify(state, preferences.person()),
    { type: 'suggestion.answered', suggestion: id, pattern, answer, outcome },
    ...(answer === 'always' || answer === 'never' ? changeOwnPreference(preferences, pattern, answer) : []),
  ];
}

const SHORT = new Map<string, Answer | 'why'>([
  ['y', 'yes'],
  ['n', 'no'],
  ['a', 'always'],
  ['v', 'never'],
  ['?', 'why'],
  ['why', 'why'],
  ['why?', 'why'],
]);

/** Reads an option's label or a typed key. Undefined for any other text. */
export function readAnswer(text: string): Answer | 'why' | undefined {
  const word = text.trim().toLowerCase().replace(/[.!]$/, '');
  return ANSWERS.find((answer) => answer === word) ?? SHORT.get(word);
}
