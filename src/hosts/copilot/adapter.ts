import type { Dialect, HostCall, HostEvent, Signal, ToolCall, Verdict } from '../../engine/signal.js';
import { type JsonObject, objectOf, stringOf, textOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, required, sourceOf } from '../payload.js';
import { eventOf } from './events.js';
import { ASK_TOOL, formOf } from './question.js';
import { relay } from './relay.js';
import { HOOK_FILE, SETTINGS } from './settings.js';
import { argumentsOf, callOf, DELEGATE_TOOL, successOf } from './tools.js';

export const dialect: Dialect = {
  name: 'copilot',
  subagentCall: ({ role, description, prompt }): HostCall => ({
    tool: DELEGATE_TOOL,
    input: { agent_type: role === 'explore' ? 'explore' : 'general-purpose', name: role, description, prompt },
  }),
  askCall: (question): HostCall => ({ tool: ASK_TOOL, input: formOf(question) }),
  contextBeforeTool: true,
  showsDenials: true,
  reportsBatches: false,
  canAskApproval: true,
  wiringFiles: [
    HOOK_FILE,
    ...SETTINGS,
    '.mcp.json',
    '.github/mcp.json',
    '.copilot/config.json',
    '.copilot/settings.json',
  ],
};

/** `relay` supplies the id. */
function callIn(payload: JsonObject): ToolCall {
  return callOf('', required(payload, 'toolName'), argumentsOf(payload.toolArgs));
}

function hostEventOf(payload: JsonObject): HostEvent | undefined {
  switch (eventOf(payload)) {
    case 'preToolUse':
      return { kind: 'pre', call: callIn(payload) };
    case 'postToolUse': {
      const call = callIn(payload);
      return { kind: 'post', call, result: successOf(call, textOf(objectOf(payload.toolResult).textResultForLlm)) };
    }
    case 'postToolUseFailure':
      return { kind: 'post', call: callIn(payload), result: { status: 'failed', chars: textOf(payload.error).length } };
    case 'sessionStart':
      return { kind: 'session-start', source: sourceOf(payload.source) };
    case 'preCompact':
      return payload.agentId ? undefined : { kind: 'session-start', source: 'compact' };
    case 'userPromptSubmitted':
      return { kind: 'turn-start', prompt: textOf(payload.prompt) };
    case 'agentStop':
      return payload.agentId ? undefined : { kind: 'turn-end' };
    case 'subagentStart':
      return { kind: 'subagent-start', agentType: stringOf(payload.agentName) };
    case 'subagentStop':
      return { kind: 'subagent-stop', resultChars: textOf(payload.response).length };
    case 'sessionEnd':
      return { kind: 'session-end' };
    case undefined:
      return undefined;
  }
}

function parse(payload: JsonObject, env: Environment): Signal | undefined {
  const hostEvent = hostEventOf(payload);
  return (
    hostEvent && {
      // A subagent's `sessionId` is its own. Where its parent is a subagent too, `relay` knows the session.
      session: stringOf(payload.parentAgentId) ?? required(payload, 'sessionId'),
      agent: stringOf(payload.agentId),
      cwd: stringOf(payload.cwd) ?? '.',
      // No payload says whether there is a terminal, but only then does the client set this variable.
      attended: isAttended(env) && env.COPILOT_LOADER_PID !== undefined,
      presetIntent: stringOf(env.ORCH_INTENT?.trim()),
      ...hostEvent,
    }
  );
}

/** The client shows the person each line of progress that comes before the reply proper. */
function reply({ block, context, notices, question }: Verdict, payload: JsonObject): JsonObject[] {
  const decision =
    eventOf(payload) === 'agentStop'
      ? { decision: 'block', reason: block?.reason }
      : { permissionDecision: block?.kind, permissionDecisionReason: block?.reason };
  const whole = {
    ...(block && decision),
    ...(context.length > 0 && { additionalContext: context.join('\n\n') }),
    ...(question && { modifiedArgs: formOf(question) }),
  };
  const progress = notices.map((message) => ({ type: 'progress', message }));
  return Object.keys(whole).length > 0 ? [...progress, whole] : progress;
}

export const copilotHooks: HookAdapter = {
  dialect,
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  variables: ['COPILOT_HOME', 'COPILOT_LOADER_PID'],
  // Each command gets a new shell, so a payload's `cwd` stays where the session began.
  startDir: () => undefined,
  parse,
  relay,
  reply,
};
