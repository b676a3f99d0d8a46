import type { InSession } from './envelope.js';
import type { Name, Text } from './values.js';

/** A command made commits in this project. It follows the call's `tool.completed`. */
export interface CommitMade extends Omit<InSession, 'v'> {
  v: 2;
  type: 'commit.made';
  callId: Name;
  /**
   * The first line of each message, oldest first.
   * @maxItems 10
   */
  subjects: Text[];
  /** The first of them took the place of the commit before it. */
  amends?: true;
}
