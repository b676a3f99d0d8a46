/** Records the names of failing tests that do not fit in a call's own event. */
import type { CallStep, Outcome } from '../../engine/middleware.js';
import type { Draft } from '../../events/types.js';
import { runsOf } from './reading.js';

/** As many as `tool.completed` may hold. */
export const NAMED_TESTS = 5;

export function itemise(step: CallStep<'post'>): Outcome | undefined {
  const { agent, call } = step.signal;
  const completed = step.events.find((event) => event.type === 'tool.completed');
  if (!completed?.checks?.some(({ failing }) => failing?.length === NAMED_TESTS)) return undefined;
  const events = runsOf(step).flatMap(({ command, dir, failing = [] }): Draft[] =>
    failing.length > NAMED_TESTS
      ? [{ type: 'check.itemised', agent, callId: call.id, command, dir, failing: failing.slice(NAMED_TESTS) }]
      : [],
  );
  return { events };
}
