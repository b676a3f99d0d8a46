import type { SessionEvent } from '../events/types.js';
import type { CheckRun } from '../events/values.js';
import { pushCapped } from '../support/lists.js';
import { type Acceptance, evolveAcceptance } from './acceptance.js';

const REMEMBERED_RUNS = 80;

export interface Run extends CheckRun {
  /** The `tool.completed` event. */
  id: string;
  at: string;
}

/** What a session leaves for lessons and statistics to draw on. Every list is bounded. */
export interface History {
  session: string;
  events: number;
  calls: number;
  acceptance: Acceptance;
  runs: Run[];
}

export function initialHistory(session: string): History {
  return { session, events: 0, calls: 0, acceptance: {}, runs: [] };
}

export function evolveHistory(history: History, event: SessionEvent): void {
  history.events++;
  if (event.type === 'tool.requested') history.calls++;
  else if (event.type !== 'tool.completed') evolveAcceptance(history.acceptance, event);
  else {
    for (const check of event.checks ?? []) {
      pushCapped(history.runs, { ...check, id: event.id, at: event.at }, REMEMBERED_RUNS);
    }
  }
}
