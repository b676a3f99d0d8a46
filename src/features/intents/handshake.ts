import { selectedBy } from '../../analysis/shell/orch-command.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { isSettled } from '../../engine/session.js';
import { expectSelection } from './expected-selection.js';
import { findIntent, isOpen } from './intent.js';
import { intentsOf } from './load.js';

function inShell({ facts }: Pick<CallStep<'pre'>, 'facts'>): string | undefined {
  return facts.shell && selectedBy(facts.shell.analysis.commands);
}

/** The tool and the command only return an intent's context. Only a hook knows the session, so it records the choice. */
export const handshake: Middleware = {
  name: 'handshake',
  stage: 'record',

  pre(step): Outcome | undefined {
    const id = inShell(step);
    return id ? { effect: (project) => expectSelection(project, id) } : undefined;
  },

  post(step): Outcome | undefined {
    const { call, agent, result } = step.signal;
    const typed = inShell(step);
    const id = call.action.kind === 'select-intent' ? call.action.intent : typed;
    // A payload that is delivered twice adds no event the second time.
    const isRepeat = step.events.length === 0 && isSettled(step.session, agent, call.id);
    if (id === undefined || isRepeat) return undefined;
    const intent = findIntent(intentsOf(step), id);
    // A shell line can fail in a later command, after the selection went through.
    const ran =
      result.status === 'ok' || (typed !== undefined && !!intent && !!result.output?.includes(`Intent ${intent.id}`));
    return {
      events: intent && isOpen(intent) && ran ? [{ type: 'intent.selected', agent, intent: intent.id }] : [],
      effect: typed ? (project): void => expectSelection(project, undefined) : undefined,
    };
  },
};
