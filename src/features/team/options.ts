import type { Switch } from '../../engine/settings/registry.js';

export interface Options {
  /** Notes, for this clone only, which sessions are live and what each has changed. `orch who` depends on it. */
  presence?: Switch;
  /** Tells an agent, once, that a live session has changed the same file on another branch. */
  overlap?: Switch;
  /** Tells an agent where its work stands after a compaction or a resume. */
  brief?: Switch;
}
