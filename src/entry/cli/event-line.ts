import type { LedgerEvent, ToolCompleted } from '../../events/types.js';
import { termsOf } from '../../features/lessons/terms.js';
import { wordingOf } from '../../features/lessons/written.js';
import { paint } from '../../platform/terminal.js';
import { grouped, listed, oneLine } from '../../platform/text.js';

function outcomeOf({ tool, status, exitCode, resultChars, durationMs, checks = [] }: ToolCompleted): string {
  const parts = [`${tool} ${status}${exitCode ? ` (exit ${exitCode})` : ''}`, `${grouped(resultChars)} chars`];
  if (durationMs !== undefined) parts.push(`${grouped(durationMs)} ms`);
  return [...parts, ...checks.map((check) => `${check.command} ${check.outcome}`)].join(', ');
}

function summaryOf(event: LedgerEvent): string {
  switch (event.type) {
    case 'session.started':
      return `${event.host}${event.model ? ` ${event.model}` : ''} (${event.source})`;
    case 'branch.entered':
      return event.branch ?? 'detached HEAD';
    case 'host.identified':
      return event.version;
    case 'shell.identified':
      return event.syntax;
    case 'tool.requested':
      return `${event.tool} ${event.command ?? [event.query ?? [], listed(event.files ?? [], 3)].flat().join(' ')}`;
    case 'tool.completed':
      return outcomeOf(event);
    case 'lines.marked':
      return event.files ? `repeats ${listed(event.files, 3)}` : '';
    case 'check.fingerprinted':
      return `${event.command} ${event.outcome} on ${event.fingerprint.slice(0, 12)}`;
    case 'commit.made':
      return `${event.amends ? '(amend) ' : ''}${event.subjects.join('; ')}`;
    case 'check.itemised':
      return `${event.command} also failed: ${listed(event.failing, 3)}`;
    case 'tool.refused':
      return `${event.tool} ${event.action}: ${event.reason} ${listed(event.files ?? [], 3)}`;
    case 'intent.selected':
      return event.intent;
    case 'scope.waived':
      return listed(event.files, 3);
    case 'scope.exceeded':
      return `${listed(event.files, 3)} (${event.intent ?? 'no intent'}, found by ${event.source})`;
    case 'rule.fired':
      return `${event.rule}: ${event.action} ${listed(event.files ?? [], 3)}`;
    case 'subagent.started':
      return event.agentType ?? '';
    case 'subagent.finished':
      return `reported ${grouped(event.resultChars)} chars`;
    case 'suggestion.made':
      return `${event.pattern} of ${event.goal} (${event.confidence}, ${event.action}) ${event.id}`;
    case 'suggestion.answered':
      return `${event.pattern}: ${event.answer}`;
    case 'delegation.finished':
      return `${event.pattern}: ${event.outcome}`;
    case 'lesson.added':
      return `by ${event.by}: ${event.text}`;
    case 'lesson.written':
      return [`by ${event.by}: ${event.text}`, ...termsOf(wordingOf(event))].join('; ');
    case 'lesson.recalled':
    case 'lesson.accepted':
    case 'lesson.retired':
      return event.lesson;
    case 'ledger.purged':
      return `${event.mode}: ${listed(
        event.events.map(({ id }) => id),
        2,
      )}`;
    case 'preference.set':
      return `${event.pattern}: ${event.action}`;
    case 'preference.chosen':
      return `${event.pattern}: ${event.action ?? 'cleared'}, for person ${event.person}`;
    case 'person.identified':
      return event.person ?? 'no git identity';
    default:
      return 'pattern' in event ? event.pattern : '';
  }
}

/** Some hosts' ids begin with the time, and only this many characters tell two sessions of one minute apart. */
const ID_CHARS = 13;

export const shortId = (id: string): string => id.slice(0, ID_CHARS);

/** One event for a person: UTC time, session, type and gist. A subagent's events are marked with `>`. */
export function eventLine(event: LedgerEvent): string {
  const when = event.at.slice(0, 19).replace('T', ' ');
  const who = oneLine(shortId(event.session ?? '')).padEnd(ID_CHARS) + ('agent' in event && event.agent ? '>' : ' ');
  const type = event.type.padEnd(20);
  const routine = event.type === 'tool.requested' || event.type === 'tool.completed';
  return `${paint('dim', `${when} ${who}`)} ${routine ? type : paint('cyan', type)} ${oneLine(summaryOf(event))}`.trimEnd();
}
