/** Ties subagents to their sessions, and to the calls that started them. Pure. */
import type { HostEvent } from '../../engine/signal.js';
import { fileKey } from '../../platform/fnv.js';
import { type Call, isOpen } from './calls.js';
import type { Agent } from './memory.js';

const NOTICE = /^Agent "(.*)" \([^)\n]*\) (.*)$/gm;

export const promptMark = (prompt: string): Call['prompt'] => ({ chars: prompt.length, key: fileKey(prompt) });

/** A subagent's first prompt ends in that of its call. Hooks may have put context before it. */
export function link(parent: Agent, subagent: string, prompt: string): void {
  if (parent.recent.some((call) => call.subagent === subagent)) return;
  const call = parent.recent.find(
    (one) => isOpen(one) && !one.subagent && one.prompt?.key === fileKey(prompt.slice(-(one.prompt?.chars ?? 0))),
  );
  if (call) call.subagent = subagent;
}

export function leaveBackground(parent: Agent, subagent: string | undefined): void {
  parent.background = parent.background.filter(({ id }) => id !== subagent);
}

/** A subagent that fails has no stop of its own. The only word of it is a notice to its parent. */
export function failuresIn(parent: Agent, notices: string): HostEvent[] {
  return [...notices.matchAll(NOTICE)].flatMap(([, name = '', news = '']): HostEvent[] => {
    const failed = /\b(failed|cancelled)\b/.test(news) && parent.background.find((one) => one.name === fileKey(name));
    if (!failed) return [];
    leaveBackground(parent, failed.id);
    return [{ kind: 'subagent-failed', subagent: failed.id }];
  });
}
