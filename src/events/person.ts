/** Whose suggestions and answers a session holds. */
import type { InSession } from './envelope.js';

/**
 * A pseudonym, derived from a git identity.
 * @pattern ^[0-9a-f]{16}$
 */
export type Person = string;

/** From here on, the session's suggestions are put to this person, and its answers are theirs. */
export interface PersonIdentified extends Omit<InSession, 'v'> {
  v: 2;
  type: 'person.identified';
  /** Absent once there is no git identity. */
  person?: Person;
}
