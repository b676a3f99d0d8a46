import type { SessionEvent } from '../events/types.js';
import type { Pattern } from '../events/values.js';
import { pushCapped } from '../support/lists.js';
import type { SessionState } from './session.js';

const REMEMBERED_RESPONSES = 20;

/** What a session teaches the delegation policy. */
export interface Experience {
  responses: { pattern: Pattern; at: string; welcome: boolean }[];
}

export function initialExperience(): Experience {
  return { responses: [] };
}

/** `state` already has `event` folded in. */
export function evolveExperience(experience: Experience, event: SessionEvent, _state: SessionState): void {
  if (event.type !== 'suggestion.answered') return;
  const response = { pattern: event.pattern, at: event.at, welcome: event.outcome === 'accepted' };
  pushCapped(experience.responses, response, REMEMBERED_RESPONSES);
}
