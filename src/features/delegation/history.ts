import type { SessionState } from '../../engine/session.js';
import type { SessionEvent } from '../../events/types.js';
import { evolveTrail, initialTrail, type Trail } from '../recording/trail.js';
import { type Acceptance, evolveAcceptance } from './acceptance.js';
import { type Experience, evolveExperience, initialExperience } from './experience.js';

/** What a session leaves for lessons, statistics and the policy to draw on. Every list in it is bounded. */
export interface History extends Trail {
  session: string;
  /** The time of its last event. */
  at: string;
  events: number;
  calls: number;
  acceptance: Acceptance;
  experience: Experience;
}

export function initialHistory(session: string): History {
  return { session, at: '', events: 0, calls: 0, acceptance: {}, experience: initialExperience(), ...initialTrail() };
}

/** `state` already has `event` folded in. */
export function evolveHistory(history: History, event: SessionEvent, state: SessionState): void {
  history.at = event.at;
  history.events++;
  if (event.type === 'tool.requested') history.calls++;
  else if (event.type !== 'tool.completed') evolveAcceptance(history.acceptance, event);
  evolveExperience(history.experience, event, state);
  evolveTrail(history, event);
}
