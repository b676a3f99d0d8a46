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

function start({ made }: Suggestion, requests: readonly string[]): DelegationRequest {
  return { kind: 'start', task: withRequests(taskFor(made), requests), texts: format.formatHandoverTexts(made) };
}

function offered(suggestion: Suggestion, { requests }: NewsOf<'offered'>): Outcome | undefined {
  if (isAwaited(suggestion)) {
    // Accepted with `orch respond`. The dialog's answer and a stored Always have had their notice.
    const isNews = suggestion.stage !== 'accepted' && suggestion.answer;
    return { request: start(suggestion, requests), notice: isNews ? format.formatHanding(suggestion.made) : undefined };
  }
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
  const events = recordAnswer(stateOf(DELEGATION), preferences, suggestion.made, answer);
  const lasting = format.formatLastingAnswer(suggestion.made, answer, preferences.person() !== undefined);
  if (!accepts(answer)) return { events, notice: lasting };
  const notice = [lasting, format.formatHanding(suggestion.made)].filter(Boolean).join('\n');
  return { events, notice, request: start(suggestion, requests) };
}

/** Handles the host's report that it started the subagent. The hooks record the start itself. */
function started({ session }: Step, { made, stage }: Suggestion, { held }: NewsOf<'started'>): Outcome | undefined {
  // The host announces the end of a subagent in the background, and not of one that it waited for.
  if (!held) return stage === 'finished' ? { notice: format.formatReturn(made) } : undefined;
  if (!isRunning(session.window, held.id)) return undefined;
  return { events: [{ type: 'tool.refused', callId: held.id, tool: held.tool, reason: 'delegated', action: 'deny' }] };
}

function failed(suggestion: Suggestion, notice?: string): Outcome | undefined {
  if (!isAwaited(suggestion)) return undefined;
  return { events: [{ type: 'delegation.finished', ...about(suggestion), outcome: 'failed' }], notice };
}

function interrupted(suggestion: Suggestion): Outcome | undefined {
  if (!isAwaited(suggestion)) return undefined;
  const notice = 'orch: the turn was stopped, so no subagent starts.';
  return { events: [{ type: 'suggestion.ignored', ...about(suggestion) }], notice };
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
      return failed(suggestion, 'orch: the client did not start the subagent, so the agent carries on itself.');
    case 'stopped':
      return failed(suggestion);
    case 'interrupted':
      return interrupted(suggestion);
  }
}
