import type { InSession } from './envelope.js';
import type { Name, Paths } from './values.js';

/** Follows a write's `tool.completed`, whose ranges then hold no line that the call only moved, copied or reflowed. */
export interface LinesMarked extends Omit<InSession, 'v'> {
  v: 2;
  type: 'lines.marked';
  callId: Name;
  /**
   * Five characters for each line of the ranges that have marks, in order. A formatter leaves them as they are.
   * @pattern ^[\w-]*$
   * @maxLength 30000
   */
  marks: string;
  /** The files whose text a new file repeats. */
  files?: Paths;
}
