import type { Step } from '../../engine/middleware.js';
import { SESSION, type SessionState } from '../../engine/session.js';
import type { SessionProjection, SessionStates } from '../../store/index.js';
import { type Experience, evolveExperience, initialExperience } from './experience.js';
import { evolvePace, freshPace, type Pace } from './pace.js';
import { evolveSuggestions, type Suggestion } from './suggestions.js';

export interface Delegation {
  pace: Pace;
  /** The latest few, oldest first. */
  suggestions: Suggestion[];
  experience: Experience;
  /** Whom suggestions are put to. Absent before the first, and with no git identity. */
  person?: string;
}

export const DELEGATION: SessionProjection<Delegation> = {
  over: 'session',
  name: 'delegation',
  initial: () => ({ pace: freshPace(), suggestions: [], experience: initialExperience() }),
  evolve(state, event, earlier): Delegation {
    if (event.type === 'person.identified') state.person = event.person;
    evolveSuggestions(state.suggestions, event, state.person);
    if (event.agent !== undefined) return state;
    evolvePace(state.pace, event);
    evolveExperience(state, event, earlier.of(SESSION).window);
    return state;
  },
};

/** All that the policy knows of a session. Its parts are updated in place, so it sees later events too. */
export type Activity = Omit<Delegation, 'person'> & Pick<SessionState, 'id' | 'window' | 'direct'>;

export function activityIn(states: SessionStates): Activity {
  const { id, window, direct } = states.of(SESSION);
  return { id, window, direct, ...states.of(DELEGATION) };
}

export function activityAt({ stateOf }: Step): Activity {
  return activityIn({ of: stateOf });
}
