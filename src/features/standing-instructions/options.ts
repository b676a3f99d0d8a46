import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Asks the model to record a lesson when a prompt reads as a standing instruction. Silent while `lessons` is off. */
  'standing-instructions'?: Switch;
}
