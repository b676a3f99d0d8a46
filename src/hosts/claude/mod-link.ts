/** The hook's end of its talk with the mod. */

import type { DelegationNews, HostEvent, Task, ToolCall, Verdict } from '../../engine/signal.js';
import { QUESTION_HEADER, type Question } from '../../engine/signal.js';
import { arrayOf, type JsonObject, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import { required } from '../payload.js';
import type { Dialog, ModReply } from './mod/protocol.js';

export function dialogOf({ text, options }: Question): Dialog {
  return { question: text, header: QUESTION_HEADER, options, multiSelect: false };
}

export function agentInputOf({ role, description, prompt }: Task): JsonObject {
  return { subagent_type: role === 'explore' ? 'Explore' : 'general-purpose', description, prompt };
}

/** The mod's dialog passes the settings hooks as a tool call, though the model made none. */
export function isModsCall({ id, action }: ToolCall): boolean {
  return id.startsWith('toolu_plugin_') && action.kind === 'ask';
}

function newsOf(news: JsonObject): DelegationNews | undefined {
  const requests = stringsOf(arrayOf(news.requests));
  const held = objectOf(news.held);
  switch (news.kind) {
    case 'offered':
      return { kind: 'offered', requests };
    case 'answered':
      return { kind: 'answered', text: stringOf(news.text) ?? '', requests };
    case 'started':
      return {
        kind: 'started',
        held: news.held ? { id: required(held, 'id'), tool: required(held, 'tool') } : undefined,
      };
    case 'unstarted':
    case 'interrupted':
    case 'stopped':
      return { kind: news.kind };
    default:
      return undefined;
  }
}

export function delegationNewsOf(payload: JsonObject): HostEvent | undefined {
  const news = newsOf(objectOf(payload.news));
  return news && { kind: 'delegation-news', suggestion: required(payload, 'suggestion'), news };
}

export function replyToMod({ request, context, notices }: Verdict): ModReply {
  if (request?.kind === 'ask') return { ask: dialogOf(request.question), notices };
  if (request?.kind !== 'start') return { context, notices };
  return { start: { input: agentInputOf(request.task), texts: request.texts }, notices };
}
