import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Gives each write its intent, content hashes and line ranges. */
  provenance?: Switch;
}
