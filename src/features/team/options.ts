import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Notes, for this clone only, which sessions are live and what each has changed. `orch who` depends on it. */
  presence?: Switch;
}
