import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Denies a git command that would discard or hide another live session's uncommitted changes. */
  'lost-work'?: Switch;
}
