import type { Dialect } from '../../engine/signal.js';
import { type HostCall, QUESTION_HEADER, type Question } from '../../engine/signal.js';
import type { JsonObject } from '../../platform/json.js';

/** The tool has no header field, so the question's first word marks it as ours. */
export function followUpOf({ text, options }: Question): JsonObject {
  return {
    question: `${QUESTION_HEADER}: ${text}`,
    follow_up: options.map(({ label }) => ({ text: label, mode: null })),
  };
}

export function isOurQuestion(question: string): boolean {
  return question.trimStart().toLowerCase().startsWith(`${QUESTION_HEADER}:`);
}

export const dialect: Dialect = {
  name: 'roo',
  // Ask mode cannot edit. `todos` is empty, and there because a setting can make it required.
  subagentCall: ({ role, prompt }): HostCall => ({
    tool: 'new_task',
    input: { mode: role === 'explore' ? 'ask' : 'code', message: prompt, todos: '' },
  }),
  askCall: (question): HostCall => ({ tool: 'ask_followup_question', input: followUpOf(question) }),
  contextBeforeTool: false,
  reportsBatches: false,
  canAskApproval: true,
  wiringFiles: ['.roo/mcp.json', '.roo/rules/orch.md'],
};
