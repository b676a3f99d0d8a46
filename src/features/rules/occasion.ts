import type { CallFacts } from '../../engine/describe.js';
import type { Action } from '../../engine/signal.js';
import type { Workspace } from '../../engine/workspace/workspace.js';
import type { Firing } from './triggers.js';

/** What a rule's conditions may look at: a pending call, or the end of a turn. */
export interface Occasion {
  workspace: Workspace;
  cwd: string;
  facts: CallFacts;
  /** Absent at the end of a turn. */
  action?: Action;
}

/** A firing whose conditions hold, with the step that gets past it where one is known. */
export interface Objection extends Firing {
  step?: string;
}
