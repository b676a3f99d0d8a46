import type { CheckKind, Pattern } from '../../events/values.js';

/** @minimum 0 */
type Amount = number;

export interface Switch {
  /** False skips this middleware. */
  enabled?: boolean;
}

export interface ChecksOptions extends Switch {
  /**
   * The project's own checks, each a command or the start of one.
   * @maxItems 100
   */
  commands?: { command: string; kind: CheckKind }[];
}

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
  /** `tuned` goes by `rules`. `eager` speaks whenever a pattern holds and the cooldown is over. */
  preset?: 'tuned' | 'eager';
  /** The least time between two suggestions in a session. Each No in a row doubles it. */
  cooldownMinutes?: Amount;
  /** A pattern rests for a day or more after this many refusals in a row; one ignored counts half. 0 never rests. */
  restAfterRefusals?: Amount;
  /**
   * Replaces the built-in rules. A pattern with no rule is never suggested.
   * @maxItems 40
   */
  rules?: DelegationRule[];
}

export interface GateOptions extends Switch {
  /** `enforce` denies a change outside the intent, `warn` tells the agent and lets it pass, and `off` does neither. */
  mode?: 'enforce' | 'warn' | 'off';
}

export interface PrivacyOptions {
  /** `masked` stores commands with secrets masked; `program` stores only the names of their programs. */
  commands?: 'masked' | 'program';
  /**
   * More regular expressions to mask in everything that is stored.
   * @maxItems 100
   */
  patterns?: string[];
}

export interface LedgerOptions {
  /** Put back segments that git removed and that no work tree, branch or stash holds. */
  rescue?: boolean;
}

export interface MiddlewareOptions {
  /** Reads the outcome of tests, linters, type checkers and builds. */
  checks?: ChecksOptions;
  /** Reports shell writes outside the scope that could not be foreseen. */
  'scope-watch'?: Switch;
  /** Gives each write its intent, content hashes and line ranges. */
  provenance?: Switch;
  /** Writes sessions, turns, subagents and tool calls to the ledger. Suggestions and lessons depend on it. */
  record?: Switch;
  /** Tells agents of the open intents when they start. */
  'intent-prompt'?: Switch;
  /** Records the intent that an agent selects. */
  handshake?: Switch;
  /** Leaves changes to the ledger, the registry and the scopes to the person, while the gate enforces. */
  guard?: Switch;
  /** Keeps changes inside the selected intent. */
  'intent-gate'?: GateOptions;
  /** Denies a write over a change that the agent has not read. */
  'stale-write'?: Switch;
  /** Keeps `lessons/CLAUDE.md` current and gives it to agents. */
  lessons?: Switch;
  /** Suggests handing work to a subagent. */
  delegation?: DelegationOptions;
}

/** `.orchestration/hook_registry.json`. Every field is optional. */
export interface Registry {
  $schema?: string;
  /** False switches `orch` off for everyone. */
  enabled?: boolean;
  privacy?: PrivacyOptions;
  ledger?: LedgerOptions;
  middleware?: MiddlewareOptions;
  /** Switches for middleware that a program adds through the library, by name. */
  custom?: { [name: string]: Switch };
}
