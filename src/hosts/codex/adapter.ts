import { userInfo } from 'node:os';
import type { Dialect, HostCall, HostEvent, Signal, Task, ToolCall, Verdict } from '../../engine/signal.js';
import { type JsonObject, stringOf, textOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, originOf, required, sourceOf } from '../payload.js';
import { shellIn, syntaxOfShell } from '../shell-syntax.js';
import { clientVersion, completedItem } from './rollout-tail.js';
import { callOf, resultOf, SHELL, SPAWN, typedIn } from './tools.js';

/** The client takes lower-case letters, digits and underscores, and each name once in a session. */
function taskNameOf({ description, prompt }: Task): string {
  const suggestion = /\[orch:\w*(\w{6})\]/.exec(prompt)?.[1];
  const words = `${description.slice(0, 40)} ${suggestion ?? ''}`.toLowerCase().match(/[a-z0-9]+/g);
  return words?.join('_') ?? 'task';
}

/** There is no `askCall`: the client's question returns at once, and its answer comes later as any other prompt. */
export const dialect: Dialect = {
  name: 'codex',
  subagentCall: (task): HostCall => ({
    tool: SPAWN,
    input: { task_name: taskNameOf(task), message: task.prompt, fork_turns: 'none' },
  }),
  contextBeforeTool: true,
  reportsBatches: false,
  canAskApproval: false,
  wiringFiles: ['.codex/hooks.json', '.codex/config.toml'],
};

/** Undefined for an account that the system has no entry for, as in many containers. */
function loginShell(): string | undefined {
  try {
    return userInfo().shell ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * The client takes a patch out of a shell command and reports it as a call within that command, whose own end it
 * never reports. Under the command's id the two are one call, and the patch's end is the command's.
 */
function callIn(payload: JsonObject): ToolCall {
  const call = callOf(required(payload, 'tool_use_id'), required(payload, 'tool_name'), payload.tool_input);
  // The tool is called `Bash` whichever shell it starts.
  if (call.action.kind === 'shell') call.action.syntax = syntaxOfShell(shellIn(textOf(payload.cwd), loginShell()));
  const parent = stringOf(payload.parent_tool_use_id);
  if (call.action.kind !== 'write') return call;
  if (payload.tool_target_is_remote === true) call.action = { kind: 'other' };
  return parent ? { ...call, id: parent, tool: SHELL } : call;
}

function hostEventOf(payload: JsonObject): HostEvent | undefined {
  switch (payload.hook_event_name) {
    case 'PreToolUse':
      return { kind: 'pre', call: callIn(payload) };
    case 'PostToolUse': {
      const call = callIn(payload);
      const needsItem = call.action.kind === 'shell' || call.action.kind === 'delegate';
      const item = needsItem ? completedItem(stringOf(payload.transcript_path), call.id) : {};
      return { kind: 'post', call, result: resultOf(call, payload.tool_response, item) };
    }
    case 'SessionStart':
      return { kind: 'session-start', source: sourceOf(payload.source) };
    case 'SessionEnd':
      return { kind: 'session-end' };
    case 'UserPromptSubmit':
      // With some models a subagent's task comes as a prompt.
      return payload.agent_id ? undefined : { kind: 'turn-start', prompt: typedIn(payload.prompt) };
    case 'Stop':
      return { kind: 'turn-end' };
    case 'SubagentStart':
      return { kind: 'subagent-start', agentType: stringOf(payload.agent_type) };
    case 'SubagentStop':
      return { kind: 'subagent-stop', resultChars: textOf(payload.last_assistant_message).length };
    default:
      return undefined;
  }
}

/** Other clients use the same event names. Ours names its turn, or else its rollout: null when it keeps none. */
function isOwn({ turn_id, transcript_path, timestamp, conversation_id }: JsonObject): boolean {
  if (timestamp || conversation_id) return false;
  return !!turn_id || transcript_path === null || /[\\/]rollout-[^\\/]*$/.test(textOf(transcript_path));
}

function parse(payload: JsonObject, env: Environment): Signal | undefined {
  const hostEvent = isOwn(payload) ? hostEventOf(payload) : undefined;
  const presetIntent = stringOf(env.ORCH_INTENT?.trim());
  const hostVersion = hostEvent?.kind === 'post' ? clientVersion(stringOf(payload.transcript_path)) : undefined;
  return hostEvent && { ...originOf(payload, isAttended(env)), hostVersion, presetIntent, ...hostEvent };
}

/** The client lets a call through on `ask`, so whatever blocks is a denial. */
function reply({ block, context, notices }: Verdict, payload: JsonObject): JsonObject | undefined {
  const shown = notices.length > 0 ? { systemMessage: notices.join('\n') } : undefined;
  // The client rejects a whole reply to this event if it has `hookSpecificOutput`.
  if (payload.hook_event_name === 'Stop') return block ? { decision: 'block', reason: block.reason, ...shown } : shown;
  const specific = {
    ...(block && { permissionDecision: 'deny', permissionDecisionReason: block.reason }),
    ...(context.length > 0 && { additionalContext: context.join('\n\n') }),
  };
  const whole = {
    ...shown,
    ...(Object.keys(specific).length > 0 && {
      hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific },
    }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

export const codexHooks: HookAdapter = {
  dialect,
  sessionVariable: 'CODEX_SESSION_ID',
  variables: [],
  // A payload's `cwd` follows the command's `workdir`, even into another project. The hook starts where the session did.
  startDir: (_env, hookCwd) => hookCwd,
  parse,
  reply,
};
