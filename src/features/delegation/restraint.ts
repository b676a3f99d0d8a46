/** How refusals make `orch` quieter. */

import type { Pattern } from '../../events/values.js';
import { sumOf } from '../../platform/lists.js';
import { type Response, responseTo } from './experience.js';
import type { Learned } from './learning.js';
import { ownDecision, type Preferences } from './preferences.js';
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

/** A person goes by their own responses, and until they have any by those that name nobody. */
function heededBy({ person }: Preferences, responses: readonly Response[]): Response[] {
  const own = responses.filter((one) => one.person !== undefined && one.person === person());
  return own.length > 0 ? own : responses.filter((one) => one.person === undefined);
}

/**
 * How long a pattern is paused in all of a person's sessions: a day after `limit` refusals in a row, doubled by each
 * further one. A Yes resets the count, as does a change of their preference or the project's.
 */
export function restOf(
  pattern: Pattern,
  {
    state,
    learned,
    limit,
    preferences,
  }: { state: Activity; learned: Learned; limit: number; preferences: Preferences },
): Rest | undefined {
  const elsewhere = learned.responses.filter(({ session }) => session !== state.id);
  const all = [...elsewhere, ...responsesIn(state)].filter((one) => one.pattern === pattern);
  const changes = [preferences.project[pattern], ownDecision(preferences, pattern)];
  const own = heededBy(preferences, all).filter(({ at }) => changes.every((change) => !change || at > change.at));
  const run = sinceWelcome(own.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)));
  const excess = sumOf(run, ({ kind }) => WEIGHTS[kind]) - limit;
  const last = run.at(-1);
  if (!last || limit === 0 || excess < 0) return undefined;
  return {
    untilMs: Date.parse(last.at) + DAY_MS * 2 ** Math.min(MAX_DOUBLINGS, Math.floor(excess)),
    unwelcome: run.length,
  };
}
