import type { Draft, SuggestionMade } from '../../events/types.js';
import { ANSWERS, type Answer, type Pattern } from '../../events/values.js';
import { type Preference, type Preferences, preferenceFor } from './preferences.js';

/** The event that stores a preference, or clears it when `action` is undefined. None if nothing would change. */
export function changePreference(preferences: Preferences, pattern: Pattern, action: Preference | undefined): Draft[] {
  if (preferenceFor(preferences, pattern) === action) return [];
  const rev = (preferences[pattern]?.rev ?? 0) + 1;
  return [action ? { type: 'preference.set', rev, pattern, action } : { type: 'preference.cleared', rev, pattern }];
}

export function accepts(answer: Answer): boolean {
  return answer === 'yes' || answer === 'always';
}

export function recordAnswer(preferences: Preferences, { id, pattern }: SuggestionMade, answer: Answer): Draft[] {
  const outcome = accepts(answer) ? 'accepted' : 'rejected';
  return [
    { type: 'suggestion.answered', suggestion: id, pattern, answer, outcome },
    ...(answer === 'always' || answer === 'never' ? changePreference(preferences, pattern, answer) : []),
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
