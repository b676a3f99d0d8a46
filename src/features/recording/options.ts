import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Writes sessions, turns, subagents and tool calls to the ledger. Suggestions and lessons depend on it. */
  record?: Switch;
}
