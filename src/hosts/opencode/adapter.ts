import type { HostEvent, Signal, ToolCall, Verdict } from '../../engine/signal.js';
import { type HostCall, QUESTION_HEADER, type Question } from '../../engine/signal.js';
import { arrayOf, type JsonObject, numberOf, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, required } from '../payload.js';
import { isOurQuestion } from '../shared-tools.js';
import { FLAVOURS, type Flavour, pluginFile, RESUMED, type Reply, SESSION_VARIABLE } from './protocol.js';
import { callOf, failureOf, resultOf } from './tools.js';

function questionOf({ text, options }: Question): JsonObject {
  return { question: text, header: QUESTION_HEADER, options };
}

function callIn(holder: JsonObject, args: unknown): ToolCall {
  return callOf(required(holder, 'callID'), required(holder, 'tool'), args);
}

function startOf(isChild: boolean, source: 'startup' | 'resume' | 'compact', info: unknown): HostEvent {
  return isChild
    ? { kind: 'subagent-start', agentType: stringOf(objectOf(info).agent) }
    : { kind: 'session-start', source };
}

function eventOf(payload: JsonObject, type: unknown, properties: JsonObject, isChild: boolean): HostEvent | undefined {
  switch (type) {
    case 'session.created':
      return startOf(isChild, 'startup', properties.info);
    case 'session.compacted':
      return isChild ? undefined : { kind: 'session-start', source: 'compact' };
    case 'session.idle':
      return isChild ? { kind: 'subagent-stop', resultChars: numberOf(payload.saidChars) ?? 0 } : { kind: 'turn-end' };
    case 'message.part.updated': {
      const part = objectOf(properties.part);
      const state = objectOf(part.state);
      if (part.type !== 'tool' || state.status !== 'error') return undefined;
      return { kind: 'post', call: callIn(part, state.input), result: failureOf(state) };
    }
    default:
      return undefined;
  }
}

/** `run` puts quotes around an argument that has a space in it. */
function promptOf(parts: readonly unknown[]): string {
  const text = stringsOf(parts.map((part) => objectOf(part).text)).join('\n');
  const isQuoted = text.startsWith('"') && text.endsWith('"');
  return isQuoted ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

function hookOf(hook: unknown, input: JsonObject, output: JsonObject, isChild: boolean): HostEvent | undefined {
  switch (hook) {
    case 'tool.execute.before':
      return { kind: 'pre', call: callIn(input, output.args) };
    case 'tool.execute.after': {
      const call = callIn(input, input.args);
      return { kind: 'post', call, result: resultOf(call, input.args, output) };
    }
    case 'chat.message': {
      // The client writes synthetic parts itself, as when a background task reports.
      const typed = arrayOf(output.parts).filter((part) => objectOf(part).synthetic !== true);
      return typed.length > 0 && !isChild ? { kind: 'turn-start', prompt: promptOf(typed) } : undefined;
    }
    case RESUMED:
      return startOf(isChild, 'resume', input);
    default:
      return undefined;
  }
}

/** A child session is a subagent of its parent, so the two share one selection and one run of events. */
function parse(payload: JsonObject, env: Environment): Signal | undefined {
  const input = objectOf(payload.input);
  const isEvent = payload.hook === 'event';
  const subject = isEvent ? objectOf(input.properties) : input;
  const parent = stringOf(payload.parent) ?? stringOf(objectOf(subject.info).parentID);
  const hostEvent = isEvent
    ? eventOf(payload, input.type, subject, !!parent)
    : hookOf(payload.hook, input, objectOf(payload.output), !!parent);
  if (!hostEvent) return undefined;
  const own = required(subject, 'sessionID');
  return {
    session: parent ?? own,
    agent: parent && own,
    cwd: stringOf(payload.cwd) ?? '.',
    model: stringOf(payload.model),
    attended: payload.attended !== false && isAttended(env),
    presetIntent: stringOf(env.ORCH_INTENT?.trim()),
    ...hostEvent,
  };
}

/** The client reports a stop when it is over, and also when the person interrupted, so an objection goes to them. */
function afterStop({ block, ...rest }: Verdict): Verdict {
  const notice = block && `${block.reason} The agent has stopped, and this host cannot send it back.`;
  return { ...rest, notices: stringsOf(rest.notices, notice) };
}

function reply(verdict: Verdict, payload: JsonObject): Reply | undefined {
  const { block, context, notices, question } = payload.hook === 'event' ? afterStop(verdict) : verdict;
  const asked = arrayOf(objectOf(objectOf(payload.output).args).questions);
  const whole: Reply = {
    ...(block && { deny: block.reason }),
    ...(context.length > 0 && { context: context.join('\n\n') }),
    ...(notices.length > 0 && { notice: notices.join('\n') }),
    ...(question && { args: { questions: asked.map((one) => (isOurQuestion(one) ? questionOf(question) : one)) } }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

export function adapterOf(name: Flavour): HookAdapter {
  return {
    dialect: {
      name,
      subagentCall: ({ role, description, prompt }): HostCall => ({
        tool: 'task',
        input: { subagent_type: role === 'explore' ? 'explore' : 'general', description, prompt },
      }),
      askCall: (question): HostCall => ({ tool: 'question', input: { questions: [questionOf(question)] } }),
      contextBeforeTool: false,
      reportsBatches: false,
      endsSilently: true,
      canAskApproval: false,
      wiringFiles: FLAVOURS.map(pluginFile),
    },
    sessionVariable: SESSION_VARIABLE,
    variables: [],
    startDir: () => undefined,
    parse,
    reply,
  };
}
