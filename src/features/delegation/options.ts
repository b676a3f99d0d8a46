import type { Switch } from '../../engine/settings/registry.js';
import type { Pattern } from '../../events/values.js';

/** @minimum 0 */
type Amount = number;

/** A pattern that holds is worth a suggestion when every condition of one of its rules is met. */
export interface DelegationRule {
  pattern: Pattern;
  /** Lookups since the last edit or prompt; for the others, edits, failed runs or files in the last 10 calls. */
  minCount?: Amount;
  /** Different files among the pattern's calls. */
  minFiles?: Amount;
  /** How plainly the pattern shows, from 0 to 1. */
  minConfidence?: Amount;
  /** Edits since the session began or was compacted. */
  maxEdits?: Amount;
  /** Lookups since the last edit or prompt that opened a file new to the session. */
  minNewFiles?: Amount;
  /** Tokens that those lookups returned. */
  minNewTokens?: Amount;
  /** Tokens of tool input and output since the last prompt. */
  minTurnTokens?: Amount;
  /** Tokens of tool input and output since the session began or was compacted. */
  minContextTokens?: Amount;
}

export interface DelegationOptions extends Switch {
  /** `ask` the person, `advise` the model without stopping, or `off`. */
  mode?: 'ask' | 'advise' | 'off';
  /** `tuned` goes by the learned score, or by `rules` if there are any. `eager` speaks whenever a pattern holds and the cooldown is over. */
  preset?: 'tuned' | 'eager';
  /** The least time between two suggestions in a session. Each No in a row doubles it. */
  cooldownMinutes?: Amount;
  /** A pattern rests for a day or more after this many refusals in a row; one ignored counts half. 0 never rests. */
  restAfterRefusals?: Amount;
  /**
   * Replaces the learned score. A pattern with no rule is never suggested.
   * @maxItems 40
   */
  rules?: DelegationRule[];
}

/** With the defaults filled in. `rules` has none. */
export type SettledOptions = Required<Omit<DelegationOptions, 'rules'>> & Pick<DelegationOptions, 'rules'>;

export interface Options {
  /** Suggests handing work to a subagent. */
  delegation?: DelegationOptions;
}
