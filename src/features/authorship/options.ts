import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Notes on this machine which session changed a file, also through a command of any kind. */
  authorship?: Switch;
}
