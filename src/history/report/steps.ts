import type { SessionEvent, ToolRefused } from '../../events/types.js';
import type { CallKind } from '../../events/values.js';
import { typedAtRoot } from '../../features/lessons/guardrail.js';
import { clip, listed, plural } from '../../platform/text.js';

const MOST_DETAIL_CHARS = 140;

/** One row of a session's timeline. */
export interface Step {
  at: string;
  /** How many calls the session had made by then. */
  call: number;
  tone: CallKind | 'subagent' | 'suggestion' | 'refusal' | 'passed' | 'failed' | 'unknown';
  label: string;
  detail: string;
  routine?: true;
}

type StepText = Omit<Step, 'at' | 'call'>;

export const REASONS: Record<ToolRefused['reason'], string> = {
  'no-intent': 'no intent selected',
  'out-of-scope': 'out of scope',
  stale: 'stale write',
  protected: 'protected file',
  delegated: 'already delegated',
  custom: 'a rule or middleware of the project',
};

const ACTIONS: Record<ToolRefused['action'], string> = { deny: 'Refused', ask: 'Asked', warn: 'Warned' };

const row = (tone: StepText['tone'], label: string, detail: string = ''): StepText => ({
  tone,
  label,
  detail: clip(detail, MOST_DETAIL_CHARS),
});

export function stepsOf(event: SessionEvent): StepText[] {
  switch (event.type) {
    case 'tool.requested': {
      const { agent, kind, tool, command, query, files = [] } = event;
      const detail = command ?? `${query ?? ''} ${listed(files, 3)}`.trim();
      return [{ ...row(agent ? 'subagent' : kind, agent ? `Subagent: ${tool}` : tool, detail), routine: true }];
    }
    case 'tool.completed':
      return (event.checks ?? []).map((check) =>
        row(
          check.outcome,
          check.outcome === 'unknown' ? 'Check unclear' : `Check ${check.outcome}`,
          typedAtRoot(check),
        ),
      );
    case 'commit.made':
      return event.subjects.map((subject, at) =>
        row('shell', event.amends && at === 0 ? 'Amended' : 'Committed', subject),
      );
    case 'rule.fired':
      return [row('refusal', `Rule ${event.rule}`, listed(event.files ?? [], 3))];
    case 'tool.refused':
      return [row('refusal', `${ACTIONS[event.action]}: ${REASONS[event.reason]}`, listed(event.files ?? [], 3))];
    case 'scope.exceeded':
      return [row('refusal', 'Changed out of scope', listed(event.files, 3))];
    case 'intent.selected':
      return [row('other', 'Intent selected', event.intent)];
    case 'subagent.started':
      return [row('subagent', 'Subagent started', event.agentType)];
    case 'subagent.finished':
      return [row('subagent', 'Subagent reported', plural(event.resultChars, 'character'))];
    case 'suggestion.made':
      return [row('suggestion', 'Delegation suggested', `${event.pattern}: ${event.goal}`)];
    case 'suggestion.answered':
      return [row('suggestion', 'Answered', event.answer)];
    case 'suggestion.ignored':
      return [row('suggestion', 'Suggestion ignored', event.pattern)];
    case 'session.started':
      return event.source === 'compact' ? [row('other', 'Context compacted')] : [];
    default:
      return [];
  }
}
