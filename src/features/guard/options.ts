import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Leaves the rules and `orch trust` to the person; while intents, rules or modules are enforced, all of `.orchestration`. */
  guard?: Switch;
}
