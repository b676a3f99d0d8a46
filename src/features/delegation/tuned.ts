/** What was fitted to public sessions. `docs/delegation.md` has the method and the figures. */

import type { Estimate, Pattern } from '../../events/values.js';
import type { DelegationRule } from './options.js';

/** The default rules. Each pattern's last is not fitted: it lets a clear case through even in a short session. */
export const TUNED_RULES: DelegationRule[] = [
  // Most long runs of reading come before the agent has edited much.
  { pattern: 'exploration', maxEdits: 2, minNewFiles: 2, minContextTokens: 700 },
  // Later lookups mostly serve the next edit, unless they go deep into files that are new.
  { pattern: 'exploration', minNewTokens: 6000 },
  { pattern: 'exploration', maxEdits: 3, minCount: 7 },
  // A turn that is already long tends to continue.
  { pattern: 'implementation', minCount: 4, minTurnTokens: 5000 },
  { pattern: 'implementation', minFiles: 5 },
  { pattern: 'refactoring', minTurnTokens: 15_000 },
  { pattern: 'refactoring', minConfidence: 0.9 },
  { pattern: 'debugging', minCount: 2, minTurnTokens: 30_000 },
  { pattern: 'debugging', minCount: 3 },
];

/** The middle half of what followed the suggestions that those rules made. The two rarest are pooled. */
export const TYPICAL: Record<Pattern, Estimate> = {
  exploration: { low: 300, high: 8400 },
  implementation: { low: 4000, high: 20_000 },
  debugging: { low: 2000, high: 25_000 },
  refactoring: { low: 2000, high: 25_000 },
};

/** For code and tool output. */
const CHARS_PER_TOKEN = 2.8;

export function tokensOf(chars: number): number {
  return Math.round(chars / CHARS_PER_TOKEN);
}
