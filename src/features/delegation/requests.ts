/** Delegation on a host that puts the question and starts the subagent itself, with no turn of the model. */

import type { Outcome, SignalOf, Step } from '../../engine/middleware.js';
import type { DelegationNews, DelegationRequest } from '../../engine/signal.js';
import { isRunning } from '../../engine/window.js';
import { about } from './follow-up.js';
import { accepts, readAnswer, recordAnswer } from './preference-manager.js';
import { preferencesIn } from './preferences.js';
import { DELEGATION } from './projection.js';
import * as format from './response-formatter.js';
import { taskFor, withRequests } from './suggestion-engine.js';
import { isAwaited, type Suggestion } from './suggestions.js';

type NewsOf<Kind extends DelegationNews['kind']> = Extract<DelegationNews, { kind: Kind }>;

function ask({ made }: Suggestion, explained: boolean): DelegationRequest {
  return { kind: 'ask', question: format.formatQuestion(made, explained) };
}

/** Asks the host to start the subagent. A pending lookup is held, to keep its result out of context; an edit runs. */
function start({ made }: Suggestion, requests: readonly string[]): DelegationRequest {
  const holdsCall = made.pattern === 'exploration';
  const task = withRequests(taskFor(made), requests);
  return { kind: 'start', task, holdsCall, texts: format.formatHandoverTexts(made, holdsCall) };
}

function offered(suggestion: Suggestion, { requests }: NewsOf<'offered'>): Outcome | undefined {
  if (isAwaited(suggestion)) return { request: start(suggestion, requests) };
  const waitsForPerson = suggestion.stage === 'open' && suggestion.made.action === 'ask';
  return waitsForPerson ? { request: ask(suggestion, false) } : undefined;
}

function answered(
  { stateOf, dialect, person }: Step,
  suggestion: Suggestion,
  { text, requests }: NewsOf<'answered'>,
): Outcome {
  // `orch respond` answered while the dialog was open, and that answer stands.
  if (suggestion.stage !== 'open') return isAwaited(suggestion) ? { request: start(suggestion, requests) } : {};
  const answer = readAnswer(text);
  if (answer === 'why') {
    const notice = format.formatCall(dialect.subagentCall(taskFor(suggestion.made)));
    return { events: [{ type: 'suggestion.explained', ...about(suggestion) }], notice, request: ask(suggestion, true) };
  }
  if (!answer) {
    const context = text.trim() === '' ? undefined : format.formatTypedReply(text);
    return { events: [{ type: 'suggestion.ignored', ...about(suggestion) }], context };
  }
  const preferences = preferencesIn(stateOf, person);
  return {
    events: recordAnswer(stateOf(DELEGATION), preferences, suggestion.made, answer),
    notice: format.formatLastingAnswer(suggestion.made, answer, preferences.person() !== undefined),
    request: accepts(answer) ? start(suggestion, requests) : undefined,
  };
}

/** Handles the host's report that it started the subagent. The hooks record the start itself. */
function started({ session }: Step, { made, answer }: Suggestion, { held }: NewsOf<'started'>): Outcome | undefined {
  // A notice is needed only here: a held call shows its reason, and a stored Always was announced.
  if (!held) return answer && { notice: `orch: a subagent took over the ${format.formatTopic(made)}.` };
  if (!isRunning(session.window, held.id)) return undefined;
  return { events: [{ type: 'tool.refused', callId: held.id, tool: held.tool, reason: 'delegated', action: 'deny' }] };
}

function unstarted(suggestion: Suggestion): Outcome | undefined {
  if (!isAwaited(suggestion)) return undefined;
  const notice = 'orch: the client did not start the subagent, so the agent carries on itself.';
  return { events: [{ type: 'delegation.finished', ...about(suggestion), outcome: 'failed' }], notice };
}

export function followRequest(step: Step, { suggestion: id, news }: SignalOf<'delegation-news'>): Outcome | undefined {
  const suggestion = step.stateOf(DELEGATION).suggestions.find(({ made }) => made.id === id);
  if (!suggestion) return undefined;
  switch (news.kind) {
    case 'offered':
      return offered(suggestion, news);
    case 'answered':
      return answered(step, suggestion, news);
    case 'started':
      return started(step, suggestion, news);
    case 'unstarted':
      return unstarted(suggestion);
  }
}
