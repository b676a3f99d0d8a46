import type { CheckKind } from '../events/values.js';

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

export interface DelegationOptions extends Switch {
  /** `ask` the person, `advise` the model without stopping, or `off`. */
  mode?: 'ask' | 'advise' | 'off';
  /** The least time between two suggestions in a session. */
  cooldownMinutes?: Amount;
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
