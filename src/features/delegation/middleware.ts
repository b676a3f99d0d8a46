import type { CallStep, Middleware, Outcome, Step } from '../../engine/middleware.js';
import { SENDER } from '../../engine/signal.js';
import type { Draft, SuggestionMade } from '../../events/types.js';
import { PATTERNS } from '../../events/values.js';
import { lazy, unlessEmpty } from '../../platform/lists.js';
import { selectedAt } from '../intents/selection.js';
import { delegationOptions } from './defaults.js';
import { estimateFor } from './estimate.js';
import { about, followCall, followLifecycle, followResult, handOver } from './follow-up.js';
import { LEARNED } from './learning.js';
import { rule } from './policy.js';
import { accepts, identify, readAnswer, recordAnswer } from './preference-manager.js';
import { ownPreference, preferenceFor, preferencesIn, projectPreference } from './preferences.js';
import { activityAt, DELEGATION } from './projection.js';
import { followRequest } from './requests.js';
import * as format from './response-formatter.js';
import type { Scores } from './score.js';
import { taskFor } from './suggestion-engine.js';
import type { Suggestion } from './suggestions.js';

function askRequest({ dialect }: Step, made: SuggestionMade, explained: boolean): string | undefined {
  const call = dialect.askCall?.(format.formatQuestion(made, explained));
  return call && format.formatAskRequest(made, call);
}

/** What the model and the person are told of a new suggestion. */
function announce(step: Step, made: SuggestionMade): Outcome {
  const call = step.dialect.subagentCall(taskFor(made));
  switch (made.action) {
    case 'ask': {
      // The question has the evidence and the estimate. A host that asks by itself would show this notice too late.
      const notice = `orch suggests a subagent for ${format.formatTopic(made)}.`;
      return { context: askRequest(step, made, false), notice: step.session.direct ? undefined : notice };
    }
    case 'advise': {
      // The person wants to be asked, and the host has no way to.
      const unasked = delegationOptions(step.settings).mode === 'ask' && step.signal.attended;
      const notice = `orch: ${format.formatHeadline(made)} To delegate it or to decline, run "orch respond" in a terminal.`;
      return { context: format.formatAdvice(made, call), notice: unasked ? notice : undefined };
    }
    case 'delegate': {
      const isOwn = ownPreference(preferencesIn(step.stateOf, step.person), made.pattern) !== undefined;
      return { context: format.formatHandoff(made, call), notice: format.formatAutomatic(made, isOwn) };
    }
  }
}

function suggest(step: CallStep<'pre'>, scores: Scores): Outcome | undefined {
  const { signal, dialect, nowMs } = step;
  const [state, preferences] = [activityAt(step), preferencesIn(step.stateOf, step.person)];
  const learned = lazy(() => step.summary(LEARNED));
  const options = delegationOptions(step.settings);
  const ruling = rule({ state, preferences, options, scores, nowMs, learned });
  if (ruling.kind === 'silent') return undefined;
  const { type, confidence, files, goal, description, queries, check } = ruling.pattern;
  const unasked = options.mode === 'ask' && signal.attended && dialect.askCall ? 'ask' : 'advise';
  const superseded = state.suggestions.filter(({ stage }) => stage === 'open');
  const made: Draft = {
    type: 'suggestion.made',
    callId: signal.call.id,
    pattern: type,
    confidence,
    action: preferenceFor(preferences, type) === 'always' ? 'delegate' : unasked,
    files: files.slice(-20),
    goal,
    description,
    why: ruling.why,
    estimate: estimateFor(type, scores, state.pace, learned()),
    queries: unlessEmpty(queries.slice(-5)),
    check,
    intent: selectedAt(step).intent?.id,
  };
  return {
    events: [
      ...superseded.map((old): Draft => ({ type: 'suggestion.ignored', ...about(old) })),
      ...identify(step.stateOf(DELEGATION), preferences.person()),
      made,
    ],
    next: (): Outcome | undefined => {
      const latest = state.suggestions.at(-1);
      return latest && dialect.contextBeforeTool ? announce(step, latest.made) : undefined;
    },
  };
}

function isUnanswered(suggestion: Suggestion | undefined): suggestion is Suggestion {
  return suggestion?.stage === 'open' || (suggestion?.stage === 'ignored' && !suggestion.answer);
}

function takeAnswer(step: CallStep<'post'>, suggestion: Suggestion): Outcome | undefined {
  const { made } = suggestion;
  const answer = readAnswer(step.signal.result.answer ?? '');
  if (!answer) return undefined;
  if (answer === 'why') {
    const context = `The user asked why; the question now holds the explanation. ${askRequest(step, made, true)}`;
    return { events: [{ type: 'suggestion.explained', ...about(suggestion) }], context };
  }
  const preferences = preferencesIn(step.stateOf, step.person);
  const events = recordAnswer(step.stateOf(DELEGATION), preferences, made, answer);
  const notice = format.formatLastingAnswer(made, answer, preferences.person() !== undefined);
  if (accepts(answer)) return { events, notice, next: () => handOver(step, suggestion) };
  return { events, notice, context: `${SENDER}: the user prefers that you carry on yourself.` };
}

/** The lessons tell every agent the project's preferences, so one whose person chose otherwise is told that too. */
function tellOwnChoices(step: Step): Outcome | undefined {
  const preferences = preferencesIn(step.stateOf, step.person);
  const choices = PATTERNS.flatMap((pattern) => {
    const shared = projectPreference(preferences, pattern);
    const holding = shared && preferenceFor(preferences, pattern);
    return holding === shared ? [] : `${holding} delegate ${pattern}`;
  });
  return choices.length > 0 ? { context: format.formatOwnChoices(choices) } : undefined;
}

/** Suggests delegation to the main agent and follows it up. Subagents cannot start subagents, so they get none. */
export const suggestDelegation = (scores: Scores): Middleware => ({
  name: 'delegation',
  stage: 'advise',

  pre(step): Outcome | undefined {
    const { agent, call } = step.signal;
    const latest = step.stateOf(DELEGATION).suggestions.at(-1);
    if (agent) return undefined;
    if (call.action.kind === 'ask') {
      return isUnanswered(latest) ? { question: format.formatQuestion(latest.made, !!latest.explained) } : undefined;
    }
    const isNew = step.events.some((event) => event.type === 'tool.requested');
    if (!isNew) return undefined;
    return (latest && followCall(step, latest)) ?? suggest(step, scores);
  },

  post(step): Outcome | undefined {
    const { signal, dialect } = step;
    const latest = step.stateOf(DELEGATION).suggestions.at(-1);
    if (signal.agent || !latest) return undefined;
    if (signal.call.action.kind === 'ask' && isUnanswered(latest)) return takeAnswer(step, latest);
    if (signal.call.action.kind === 'delegate') return followResult(step);
    const held = !dialect.contextBeforeTool && latest.made.callId === signal.call.id;
    const due = !dialect.reportsBatches && latest.stage === 'accepted';
    return { ...(held && announce(step, latest.made)), next: () => (due ? handOver(step, latest) : undefined) };
  },

  lifecycle(step): Outcome | undefined {
    if (step.signal.kind === 'session-start') return tellOwnChoices(step);
    return step.signal.kind === 'delegation-news' ? followRequest(step, step.signal) : followLifecycle(step);
  },
});
