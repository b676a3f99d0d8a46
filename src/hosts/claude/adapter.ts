import type { Dialect, HostCall, HostEvent, Signal, ToolCall, Verdict } from '../../engine/signal.js';
import { arrayOf, type JsonObject, numberOf, objectOf, stringOf, stringsOf, textOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, originOf, required, sourceOf } from '../payload.js';
import { isOurQuestion } from '../shared-tools.js';
import { MOD_EVENT } from './mod/protocol.js';
import { agentInputOf, delegationNewsOf, dialogOf, isModsCall, replyToMod } from './mod-link.js';
import { isMachinePrompt } from './prompts.js';
import { callOf, failureOf, successOf } from './tools.js';

/** Past 10,000 characters the client hands the model a file's path instead of the text. */
const MAX_CONTEXT_CHARS = 9900;

export const dialect: Dialect = {
  name: 'claude',
  subagentCall: (task): HostCall => ({ tool: 'Agent', input: agentInputOf(task) }),
  askCall: (question): HostCall => ({ tool: 'AskUserQuestion', input: { questions: [dialogOf(question)] } }),
  contextBeforeTool: true,
  showsDenials: true,
  reportsBatches: true,
  canAskApproval: true,
  wiringFiles: ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'],
};

function callIn(payload: JsonObject): ToolCall {
  return callOf(required(payload, 'tool_use_id'), required(payload, 'tool_name'), payload.tool_input);
}

/** A subagent that fails or is killed has no SubagentStop. The only word of it is the notice to the main agent. */
function promptOf(text: string): HostEvent | undefined {
  if (!isMachinePrompt(text)) return { kind: 'turn-start', prompt: text };
  const field = (name: string): string | undefined => new RegExp(`<${name}>([\\w-]+)</`).exec(text)?.[1];
  const [subagent, status] = [field('task-id'), field('status')];
  return subagent && (status === 'failed' || status === 'killed') ? { kind: 'subagent-failed', subagent } : undefined;
}

function hostEventOf(payload: JsonObject, env: Environment): HostEvent | undefined {
  const durationMs = numberOf(payload.duration_ms);
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return { kind: 'pre', call: callIn(payload) };
    case 'PostToolUse': {
      const call = callIn(payload);
      return { kind: 'post', call, result: { ...successOf(call, payload.tool_response), durationMs } };
    }
    case 'PostToolUseFailure': {
      const call = callIn(payload);
      const result = failureOf(call, textOf(payload.error), payload.is_interrupt === true);
      return { kind: 'post', call, result: { ...result, durationMs } };
    }
    case 'PostToolBatch': {
      const calls = arrayOf(payload.tool_calls).map(objectOf);
      return {
        kind: 'batch',
        calls: calls.map((one) => ({ call: callIn(one), resultChars: textOf(one.tool_response).length })),
      };
    }
    case 'SessionStart':
      return { kind: 'session-start', source: sourceOf(payload.source), direct: env.ORCH_MOD === payload.session_id };
    case MOD_EVENT:
      return delegationNewsOf(payload);
    case 'SessionEnd':
      return { kind: 'session-end' };
    case 'UserPromptSubmit':
      return promptOf(textOf(payload.prompt));
    case 'Stop': {
      const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks : undefined;
      return { kind: 'turn-end', running: tasks && stringsOf(tasks.map((task) => objectOf(task).id)) };
    }
    case 'StopFailure':
    case 'Interrupt':
      return payload.agent_id ? undefined : { kind: 'turn-end', cutShort: true };
    case 'SubagentStart':
      return { kind: 'subagent-start', agentType: stringOf(payload.agent_type) };
    case 'SubagentStop':
      // Compaction stops an agent with no type that never started.
      return payload.agent_type === ''
        ? undefined
        : { kind: 'subagent-stop', resultChars: textOf(payload.last_assistant_message).length };
    default:
      return undefined;
  }
}

/** Context at a stop keeps the agent going, as `decision: "block"` does, and is not shown as the hook's problem. */
function sendingBack({ block, ...rest }: Verdict): Verdict {
  return { ...rest, context: stringsOf(block?.reason, rest.context) };
}

function reply(verdict: Verdict, payload: JsonObject): JsonObject | undefined {
  if (payload.hook_event_name === MOD_EVENT) return { ...replyToMod(verdict) };
  const { block, context, notices, question } = payload.hook_event_name === 'Stop' ? sendingBack(verdict) : verdict;
  const input = objectOf(payload.tool_input);
  const specific = {
    ...(block && { permissionDecision: block.kind, permissionDecisionReason: block.reason }),
    ...(context.length > 0 && { additionalContext: context.join('\n\n').slice(0, MAX_CONTEXT_CHARS) }),
    ...(question && {
      updatedInput: {
        ...input,
        questions: arrayOf(input.questions).map((one) => (isOurQuestion(one) ? dialogOf(question) : one)),
      },
    }),
  };
  const whole = {
    ...(notices.length > 0 && { systemMessage: notices.join('\n') }),
    ...(Object.keys(specific).length > 0 && {
      hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific },
    }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

/** Other clients load hooks written for this one, and call them with their own payloads. These fields give them away. */
function isForeign(payload: JsonObject, env: Environment): boolean {
  // Either client may have been started from the other's shell, and then has its variables too.
  const mayBeOther = !env.CLAUDE_CODE_ENTRYPOINT || env.COPILOT_CLI !== undefined;
  const stamped = 'timestamp' in payload && !payload.prompt_id && mayBeOther;
  return stamped || ['conversation_id', 'cursor_version', 'sessionId', 'turn_id'].some((field) => field in payload);
}

function parse(payload: JsonObject, env: Environment): Signal | undefined {
  const hostEvent = isForeign(payload, env) ? undefined : hostEventOf(payload, env);
  if (hostEvent && 'call' in hostEvent && isModsCall(hostEvent.call)) return undefined;
  const said = env.CLAUDE_CODE_SESSION_ATTENDED;
  const attended = said ? said !== '0' : isAttended(env) && !env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk');
  const hostVersion = /^claude-code_(\d+-\d+-\d+)_/.exec(env.AI_AGENT ?? '')?.[1]?.replaceAll('-', '.');
  const presetIntent = stringOf(env.ORCH_INTENT?.trim());
  return hostEvent && { ...originOf(payload, attended), hostVersion, presetIntent, ...hostEvent };
}

export const claudeHooks: HookAdapter = {
  dialect,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  variables: [
    'CLAUDE_PROJECT_DIR',
    'CLAUDE_CODE_SESSION_ATTENDED',
    'CLAUDE_CODE_ENTRYPOINT',
    'AI_AGENT',
    'ORCH_MOD',
    'COPILOT_CLI',
  ],
  startDir: (env) => env.CLAUDE_PROJECT_DIR,
  parse,
  reply,
};
