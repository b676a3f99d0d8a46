import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Leaves changes to the rules to the person; while intents or rules are enforced, also the ledger, the registry and the scopes. */
  guard?: Switch;
}
