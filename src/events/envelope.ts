/** What events have in common. */
import type { Count, Name, Timestamp, Ulid } from './values.js';

export interface Envelope {
  /** The version of this event type. Release 1 knows only version 1, so every later type starts at 2. */
  v: 1;
  id: Ulid;
  at: Timestamp;
}

export interface InSession extends Envelope {
  /** The host's id for the session. */
  session: Name;
  /** The event's place in its session, from 1. It orders the session whatever the clock did. */
  seq: Count;
  /** The subagent that acted. Absent for the main agent. */
  agent?: Name;
}

/** Outlives its session. Of two decisions on one subject, the higher `rev` wins, then the higher `id`. */
export interface Decided extends Envelope {
  session?: Name;
  rev: Count;
}
