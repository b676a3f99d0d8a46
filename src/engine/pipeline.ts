import type { LedgerEvent } from '../events/types.js';
import { checks } from '../features/checks/index.js';
import { delegation } from '../features/delegation/middleware.js';
import type { Decisions } from '../features/delegation/preferences.js';
import { guard } from '../features/intents/guard.js';
import { handshake } from '../features/intents/handshake.js';
import { intentGate } from '../features/intents/intent-gate.js';
import { scopeWatch } from '../features/intents/scope-watch.js';
import { lessons } from '../features/lessons/middleware.js';
import { provenance } from '../features/provenance/index.js';
import { record } from '../features/recording/middleware.js';
import { staleWrite } from '../features/stale-writes/index.js';
import { Journal, maskingFor } from '../store/journal.js';
import { describeCall } from './describe.js';
import type { Details, Middleware, Outcome, World } from './middleware.js';
import type { SessionState } from './session.js';
import type { Signal, Verdict } from './signal.js';

/** In the order they run. Those before `record` add to a call's event, or need the session as it was. */
export const MIDDLEWARE: readonly Middleware[] = [
  checks,
  scopeWatch,
  provenance,
  record,
  handshake,
  guard,
  intentGate,
  staleWrite,
  lessons,
  delegation,
];

export interface Decided {
  events: LedgerEvent[];
  verdict: Verdict;
  effects: (() => void)[];
}

export type Decide = (state: SessionState, decisions: Decisions) => Decided;

/** Passes a signal through the middleware. The function it gives updates the state that it is handed. */
export function pipelineFor(signal: Signal, world: World, middleware: readonly Middleware[] = MIDDLEWARE): Decide {
  const { settings, workspace, nowMs, idFor } = world;
  const masking = maskingFor(settings.privacy, workspace.masking);
  const changed = signal.kind === 'post' ? signal.result.changedFiles : undefined;
  const facts = 'call' in signal ? describeCall(signal.call, signal.cwd, workspace, settings, changed) : undefined;
  return (state, decisions) => {
    const journal = new Journal(state, decisions, { nowMs, idFor, masking });
    const { events } = journal;
    const verdict: Verdict = { context: [], notices: [] };
    const details: Details = {};
    const effects: (() => void)[] = [];

    const run = (member: Middleware): Outcome | undefined => {
      const step = { ...world, state, decisions: journal.decisions, events };
      if (facts && signal.kind === 'pre') return member.pre?.({ ...step, signal, facts, details });
      if (facts && signal.kind === 'post') return member.post?.({ ...step, signal, facts, details });
      return member.lifecycle?.({ ...step, signal });
    };

    if (state.seq === 0 && signal.kind !== 'session-start' && settings.middleware.record.enabled) {
      journal.add([{ type: 'session.started', host: world.dialect.name, source: 'joined', model: signal.model }]);
    }
    for (const member of middleware) {
      const { name } = member;
      if ((typeof name === 'string' ? settings.middleware[name] : settings.custom?.[name.custom])?.enabled === false)
        continue;
      for (let outcome = run(member); outcome; outcome = outcome.next?.()) {
        journal.add(outcome.events ?? []);
        Object.assign(details, outcome.details);
        if (outcome.context) verdict.context.push(outcome.context);
        if (outcome.notice) verdict.notices.push(outcome.notice);
        if (outcome.effect) effects.push(outcome.effect);
        verdict.question = outcome.question ?? verdict.question;
        verdict.request = outcome.request ?? verdict.request;
        verdict.block = outcome.block ?? verdict.block;
      }
      if (verdict.block?.kind === 'deny') break;
    }
    return { events, verdict, effects };
  };
}
