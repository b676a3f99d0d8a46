/** How refusals make `orch` quieter. */

import type { Pattern } from '../../events/values.js';
import { sumOf } from '../../platform/lists.js';
import { type Response, responseTo } from './experience.js';
import type { Learned } from './learning.js';
import type { Activity } from './projection.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_DOUBLINGS = 4;
/** How much each response counts as a refusal. An ignored suggestion may not have been seen. */
const WEIGHTS: Record<Response['kind'], number> = { welcomed: 0, refused: 1, ignored: 0.5 };

const sinceWelcome = (responses: readonly Response[]): Response[] =>
  responses.slice(responses.findLastIndex(({ kind }) => kind === 'welcomed') + 1);

const responsesIn = (state: Activity): Response[] => state.suggestions.flatMap((one) => responseTo(one) ?? []);

/** Each No in a row in this session doubles the cooldown. */
export function cooldownFactor(state: Activity): number {
  const refusals = sinceWelcome(responsesIn(state)).filter(({ kind }) => kind === 'refused');
  return 2 ** Math.min(MAX_DOUBLINGS, refusals.length);
}

export interface Rest {
  untilMs: number;
  /** Refusals and ignored suggestions in a row. */
  unwelcome: number;
}

/**
 * How long a pattern is paused in all sessions: a day after `limit` refusals in a row, doubled by each further one.
 * A Yes resets the count, as does a change of the preference: nothing before `since` counts.
 */
export function restOf(
  pattern: Pattern,
  { state, learned, limit, since }: { state: Activity; learned: Learned; limit: number; since: string },
): Rest | undefined {
  const elsewhere = learned.responses.filter(({ session }) => session !== state.id);
  const own = [...elsewhere, ...responsesIn(state)].filter((one) => one.pattern === pattern && one.at > since);
  const run = sinceWelcome(own.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)));
  const excess = sumOf(run, ({ kind }) => WEIGHTS[kind]) - limit;
  const last = run.at(-1);
  if (!last || limit === 0 || excess < 0) return undefined;
  return {
    untilMs: Date.parse(last.at) + DAY_MS * 2 ** Math.min(MAX_DOUBLINGS, Math.floor(excess)),
    unwelcome: run.length,
  };
}
