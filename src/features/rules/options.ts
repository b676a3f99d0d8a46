import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Enforces `rules.yaml` and `rules.local.yaml`. */
  rules?: Switch;
}
