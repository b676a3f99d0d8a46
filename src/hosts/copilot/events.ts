/** The client's hooks. Under these names they keep its own tool names, but a payload does not say which hook it is for. */
import type { JsonObject } from '../../platform/json.js';

/** The fields that mark each payload. The first entry whose fields are all there decides. */
const MARKS = [
  ['postToolUse', ['toolName', 'toolResult']],
  ['postToolUseFailure', ['toolName', 'error']],
  ['preToolUse', ['toolName']],
  ['subagentStop', ['agentName', 'stopReason']],
  ['subagentStart', ['agentName']],
  ['agentStop', ['stopReason']],
  ['preCompact', ['trigger']],
  ['sessionStart', ['source']],
  ['userPromptSubmitted', ['prompt']],
  ['sessionEnd', ['reason']],
] as const;

export type EventName = (typeof MARKS)[number][0];

export const EVENTS: readonly EventName[] = MARKS.map(([name]) => name);

/** Undefined for a payload that names its hook: it comes from VS Code, which reads the same file and has other tools. */
export function eventOf(payload: JsonObject): EventName | undefined {
  if ('hook_event_name' in payload || 'hookEventName' in payload) return undefined;
  return MARKS.find(([, fields]) => fields.every((field) => field in payload))?.[0];
}
