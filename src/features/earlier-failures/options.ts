import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Tells an agent which failing tests already failed before its session's first edit. */
  'earlier-failures'?: Switch;
}
