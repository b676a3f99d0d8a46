import type { Dialect, HostEvent, Signal, ToolCall, Verdict } from '../../engine/signal.js';
import { type HostCall, QUESTION_HEADER, type Question } from '../../engine/signal.js';
import { arrayOf, type JsonObject, objectOf, stringOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, originOf, required, sourceOf } from '../payload.js';
import { isOurQuestion } from '../shared-tools.js';
import { CARRIER, restore } from './environment.js';
import { relay } from './relay.js';
import { ASK_TOOL, callOf, DELEGATE_TOOL, resultOf, typedIn } from './tools.js';

const CALL_LINE = /^\w+\(\{.*\}\)$/gm;
const ESCAPES_NOTE = 'Above, &lt; and &gt; stand for the less-than and greater-than signs. Type the signs themselves.';

function questionOf({ text, options }: Question): JsonObject {
  return { question: text, header: QUESTION_HEADER, type: 'choice', options };
}

export const dialect: Dialect = {
  name: 'gemini',
  // The client's read-only agent has a report format of its own, and no MCP tools with which to record a lesson.
  subagentCall: ({ prompt }): HostCall => ({ tool: DELEGATE_TOOL, input: { agent_name: 'generalist', prompt } }),
  askCall: (question): HostCall => ({ tool: ASK_TOOL, input: { questions: [questionOf(question)] } }),
  contextBeforeTool: false,
  reportsBatches: false,
  canAskApproval: false,
  wiringFiles: ['.gemini/settings.json', '.gemini/trustedfolders.json'],
};

/** `relay` supplies the id. */
function callIn(payload: JsonObject): ToolCall {
  const context = { cwd: stringOf(payload.cwd) ?? '.', display: objectOf(payload.tool_response).returnDisplay };
  return callOf('', required(payload, 'tool_name'), payload.tool_input, context);
}

function hostEventOf(payload: JsonObject): HostEvent | undefined {
  switch (payload.hook_event_name) {
    case 'BeforeTool':
      return { kind: 'pre', call: callIn(payload) };
    case 'AfterTool': {
      const call = callIn(payload);
      const { llmContent, error } = objectOf(payload.tool_response);
      return { kind: 'post', call, result: resultOf(call, payload.tool_input, llmContent, Boolean(error)) };
    }
    case 'BeforeAgent':
      return { kind: 'turn-start', prompt: typedIn(payload.prompt) };
    case 'AfterAgent':
      return { kind: 'turn-end' };
    // Other hosts use these two names as well, but send no time.
    case 'SessionStart':
      return payload.timestamp ? { kind: 'session-start', source: sourceOf(payload.source) } : undefined;
    case 'SessionEnd':
      return payload.timestamp ? { kind: 'session-end' } : undefined;
    default:
      return undefined;
  }
}

function parse(payload: JsonObject, env: Environment): Signal | undefined {
  const hostEvent = hostEventOf(payload);
  const presetIntent = stringOf(env.ORCH_INTENT?.trim());
  return hostEvent && { ...originOf(payload, isAttended(env)), presetIntent, ...hostEvent };
}

/** The client turns `<` and `>` into entities. JSON has its own way to spell them; prose gets a word of explanation. */
function survivingEscapes(text: string): string {
  const safe = text.replace(CALL_LINE, (line) => line.replaceAll('<', '\\u003c').replaceAll('>', '\\u003e'));
  return /[<>]/.test(safe) ? `${safe}\n\n${ESCAPES_NOTE}` : safe;
}

function reply({ block, context, notices, question }: Verdict, payload: JsonObject): JsonObject | undefined {
  const event = payload.hook_event_name;
  const input = objectOf(payload.tool_input);
  const specific = {
    ...(context.length > 0 && event !== 'BeforeTool' && { additionalContext: survivingEscapes(context.join('\n\n')) }),
    ...(question && {
      tool_input: {
        ...input,
        questions: arrayOf(input.questions).map((one) => (isOurQuestion(one) ? questionOf(question) : one)),
      },
    }),
  };
  const whole = {
    // No result follows a denial, so it brings the context along.
    ...(block && { decision: 'deny', reason: [block.reason, ...context].join('\n\n') }),
    ...(notices.length > 0 && { systemMessage: notices.join('\n') }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event, ...specific } }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

export const geminiHooks: HookAdapter = {
  dialect,
  sessionVariable: 'GEMINI_CLI',
  variables: ['GEMINI_PROJECT_DIR', CARRIER],
  restore,
  startDir: (env) => env.GEMINI_PROJECT_DIR,
  parse,
  relay,
  reply,
};
