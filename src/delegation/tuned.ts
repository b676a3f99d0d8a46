/** What was fitted to public sessions. `docs/delegation.md` has the method and the figures. */
import type { DelegationRule } from '../config/types.js';
import type { Estimate, Pattern } from '../events/values.js';

export const TUNED_RULES: DelegationRule[] = [
  // An agent that has hardly edited yet is still finding its way, and most long runs of reading come then.
  { pattern: 'exploration', maxEdits: 3, minNewFiles: 1, minContextTokens: 700 },
  { pattern: 'exploration', maxEdits: 3, minCount: 7 },
  // Later lookups mostly serve the next edit, unless they go deep into files that are new.
  { pattern: 'exploration', minNewTokens: 4000 },
  // A turn that is already long goes on. In a short one, only the plainest form of a pattern is worth a word.
  { pattern: 'implementation', minCount: 4, minTurnTokens: 10_000 },
  { pattern: 'implementation', minCount: 5 },
  { pattern: 'refactoring', minTurnTokens: 20_000 },
  { pattern: 'refactoring', minConfidence: 0.9 },
  { pattern: 'debugging', minCount: 2, minTurnTokens: 20_000 },
  { pattern: 'debugging', minCount: 3 },
];

/** The middle half of what followed the suggestions that those rules made. */
export const TYPICAL: Record<Pattern, Estimate> = {
  exploration: { low: 500, high: 10_000 },
  implementation: { low: 4000, high: 25_000 },
  debugging: { low: 4000, high: 25_000 },
  refactoring: { low: 4000, high: 25_000 },
};

/** For code and tool output. */
export const CHARS_PER_TOKEN = 2.8;

export function tokensOf(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN);
}
