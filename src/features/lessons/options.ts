import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Keeps `lessons/CLAUDE.md` current and gives it to agents. */
  lessons?: Switch;
}
