import type { SessionEvent, SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { pushCapped } from '../../platform/lists.js';

const REMEMBERED_SUGGESTIONS = 8;

/**
 * open -> rejected | accepted -> requested (the model has the call) -> reminded (one call was denied)
 *      -> delegated -> finished | failed | lost. Any stage before `delegated` can end in `ignored`.
 */
export type Stage =
  | 'open'
  | 'rejected'
  | 'accepted'
  | 'requested'
  | 'reminded'
  | 'ignored'
  | 'delegated'
  | 'finished'
  | 'failed'
  | 'lost';

export interface Suggestion {
  made: SuggestionMade;
  stage: Stage;
  answer?: Answer;
  /** Who answered it, or else whom it was put to. */
  person?: string;
  explained?: true;
  subagent?: string;
  /** The main agent's calls since the stage last changed. */
  callsSince: number;
}

export function isAwaited({ stage }: Suggestion): boolean {
  return stage === 'accepted' || stage === 'requested' || stage === 'reminded';
}

export function wasDelegated({ stage }: Suggestion): boolean {
  return stage === 'delegated' || stage === 'finished' || stage === 'failed' || stage === 'lost';
}

function advance(suggestion: Suggestion, stage: Stage): void {
  suggestion.stage = stage;
  suggestion.callsSince = 0;
}

/** A session's latest suggestions, oldest first. */
export function evolveSuggestions(suggestions: Suggestion[], event: SessionEvent, person: string | undefined): void {
  const latest = suggestions.at(-1);
  if (event.type === 'suggestion.made') {
    const stage = event.action === 'delegate' ? 'accepted' : 'open';
    pushCapped(suggestions, { made: event, stage, person, callsSince: 0 }, REMEMBERED_SUGGESTIONS);
  }
  if (!latest) return;
  if (event.type === 'tool.requested' && !event.agent) latest.callsSince++;
  if (event.type === 'tool.refused' && event.reason === 'delegated' && isAwaited(latest)) advance(latest, 'reminded');
  const subject = 'suggestion' in event ? suggestions.find(({ made }) => made.id === event.suggestion) : undefined;
  if (!subject) return;
  switch (event.type) {
    case 'suggestion.answered':
      subject.answer = event.answer;
      subject.person = person;
      if (!wasDelegated(subject)) advance(subject, event.outcome);
      break;
    case 'suggestion.explained':
      subject.explained = true;
      subject.callsSince = 0;
      break;
    case 'delegation.requested':
      advance(subject, 'requested');
      break;
    case 'suggestion.ignored':
      advance(subject, 'ignored');
      break;
    case 'delegation.started':
      subject.subagent = event.subagent;
      advance(subject, 'delegated');
      break;
    case 'delegation.finished':
      advance(subject, event.outcome);
      break;
  }
}
