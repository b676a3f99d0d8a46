import type { SessionEvent } from '../events/types.js';
import type { CheckRun } from '../events/values.js';
import { pushCapped, unique } from '../support/lists.js';
import { type Acceptance, evolveAcceptance } from './acceptance.js';
import { type Experience, evolveExperience, initialExperience } from './experience.js';
import type { SessionState } from './session.js';

const REMEMBERED_RUNS = 80;

export interface Run extends CheckRun {
  /** The `tool.completed` event. */
  id: string;
  at: string;
}

export interface Work {
  intent: string;
  /** Its latest change. */
  at: string;
  files: string[];
}

/** What a session leaves for lessons and statistics to draw on. Every list is bounded. */
export interface History {
  session: string;
  events: number;
  calls: number;
  acceptance: Acceptance;
  experience: Experience;
  runs: Run[];
  work: Work[];
}

export function initialHistory(session: string): History {
  return { session, events: 0, calls: 0, acceptance: {}, experience: initialExperience(), runs: [], work: [] };
}

export function evolveHistory(history: History, event: SessionEvent, state: SessionState): void {
  history.events++;
  evolveExperience(history.experience, event, state);
  if (event.type === 'tool.requested') history.calls++;
  else if (event.type !== 'tool.completed') evolveAcceptance(history.acceptance, event);
  else {
    if (event.intent && event.changes) {
      const held = history.work.find(({ intent }) => intent === event.intent);
      const files = unique([...(held?.files ?? []), ...event.changes.map(({ path }) => path)]).slice(-50);
      if (held) Object.assign(held, { at: event.at, files });
      else pushCapped(history.work, { intent: event.intent, at: event.at, files }, 20);
    }
    for (const check of event.checks ?? []) {
      pushCapped(history.runs, { ...check, id: event.id, at: event.at }, REMEMBERED_RUNS);
    }
  }
}
