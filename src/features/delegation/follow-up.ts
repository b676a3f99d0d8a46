import type { CallStep, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { subagentOf } from '../../engine/session.js';
import { isSameReply } from '../../engine/window.js';
import type { DelegationFinished, Draft } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import { continues } from './policy.js';
import { DELEGATION } from './projection.js';
import { formatFailure, formatHandoff, formatReminder } from './response-formatter.js';
import { markerOf, taskFor } from './suggestion-engine.js';
import { isAwaited, type Suggestion, wasDelegated } from './suggestions.js';

/** Calls after which a suggestion counts as ignored. */
const PATIENCE_CALLS = 10;

export function about({ made }: Suggestion): { suggestion: string; pattern: Pattern } {
  return { suggestion: made.id, pattern: made.pattern };
}

const ignored = (suggestion: Suggestion): Draft => ({ type: 'suggestion.ignored', ...about(suggestion) });
const isPending = (suggestion: Suggestion): boolean => suggestion.stage === 'open' || isAwaited(suggestion);

/** Asks the model to make the subagent call. Under a stored Always, the suggestion has already shown it. */
export function handOver({ dialect }: Step, suggestion: Suggestion): Outcome {
  const { made, answer } = suggestion;
  return {
    events: [{ type: 'delegation.requested', ...about(suggestion) }],
    context: answer && formatHandoff(made, dialect.subagentCall(taskFor(made))),
  };
}

/** Follows up a pending suggestion. A hook cannot start a subagent, so it denies one call as a reminder. */
export function followCall(step: CallStep<'pre'>, latest: Suggestion): Outcome | undefined {
  const { made, stage, callsSince } = latest;
  if (!isPending(latest) || step.facts.kind === 'delegate') return undefined;
  // The model has not seen it yet, so wait. An empty outcome also keeps a second suggestion out of the batch.
  if (stage === 'accepted' || (stage === 'open' && isSameReply(step.session.window))) return {};
  if (callsSince > PATIENCE_CALLS) return { events: [ignored(latest)] };
  if (stage !== 'requested' || !continues(made.pattern, step.facts.kind)) return undefined;
  const [reminder, handoff] = [formatReminder(made), formatHandoff(made, step.dialect.subagentCall(taskFor(made)))];
  const hold = (reason: string): Outcome => refuse(step, { reason: 'delegated', action: 'deny' }, reason);
  return step.dialect.showsDenials ? { ...hold(reminder), context: handoff } : hold(`${reminder}\n${handoff}`);
}

/** Records a subagent under the suggestion whose marker is in its prompt, or else the one waiting for it. */
export function followResult({ signal: { call, result }, session, stateOf }: CallStep<'post'>): Outcome | undefined {
  const { suggestions } = stateOf(DELEGATION);
  const prompt = call.action.kind === 'delegate' ? call.action.prompt : '';
  const suggestion =
    suggestions.find(({ made }) => prompt.includes(markerOf(made.id))) ?? suggestions.findLast(isAwaited);
  if (!suggestion || wasDelegated(suggestion) || result.status === 'rejected') return undefined;
  if (result.status === 'failed' && !result.subagent) return undefined;
  const events: Draft[] = [{ type: 'delegation.started', ...about(suggestion), subagent: result.subagent }];
  if (result.status !== 'unfinished' || subagentOf(session, result.subagent)?.finished) {
    const outcome = result.status === 'failed' ? 'failed' : 'finished';
    events.push({ type: 'delegation.finished', ...about(suggestion), outcome });
  }
  return { events };
}

function finished(suggestions: readonly Suggestion[], outcome: DelegationFinished['outcome']): Draft[] {
  return suggestions.map((suggestion) => ({ type: 'delegation.finished', ...about(suggestion), outcome }));
}

export function followLifecycle(step: Step): Outcome | undefined {
  const { signal } = step;
  const { suggestions } = step.stateOf(DELEGATION);
  const latest = suggestions.at(-1);
  if (!latest) return undefined;
  const underWay = suggestions.filter(({ stage }) => stage === 'delegated');
  const awaiting = (id: string | undefined): Suggestion[] =>
    suggestions.filter(({ stage, subagent }) => subagent === id && (stage === 'delegated' || stage === 'lost'));
  switch (signal.kind) {
    case 'batch':
      return !signal.agent && latest.stage === 'accepted' ? handOver(step, latest) : undefined;
    case 'turn-start':
      // Accepted with `orch respond` while the agent was idle.
      if (latest.stage === 'accepted' && latest.answer) return handOver(step, latest);
      return isPending(latest) ? { events: [ignored(latest)] } : undefined;
    case 'turn-end': {
      const gone = underWay.filter(({ subagent }) => subagent && signal.running?.includes(subagent) === false);
      const dropped = latest.stage === 'requested' || latest.stage === 'reminded';
      return { events: [...finished(gone, 'lost'), ...(dropped ? [ignored(latest)] : [])] };
    }
    case 'session-end':
      return { events: [...finished(underWay, 'lost'), ...(isPending(latest) ? [ignored(latest)] : [])] };
    case 'subagent-stop':
      return { events: finished(awaiting(signal.agent), 'finished') };
    case 'subagent-failed': {
      const [failed] = awaiting(signal.subagent);
      // If the turn ended before this report, the delegation is already recorded as lost.
      const events = failed?.stage === 'delegated' ? finished([failed], 'failed') : [];
      return failed && { events, context: formatFailure(failed.made) };
    }
    default:
      return undefined;
  }
}
