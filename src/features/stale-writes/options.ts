import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Denies a write over a change that the agent has not read. */
  'stale-write'?: Switch;
}
