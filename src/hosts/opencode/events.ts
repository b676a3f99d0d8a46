/** What the hooks and events of either major mean. */
import type { HostEvent, ToolCall } from '../../engine/signal.js';
import { arrayOf, type JsonObject, numberOf, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import { required } from '../payload.js';
import { CHILD_FAILED, CREATED, RESUMED } from './protocol.js';
import { callOf, failureOf, resultOf } from './tools.js';

/** The part of a payload that names the session. */
export function subjectOf(payload: JsonObject): JsonObject {
  const input = objectOf(payload.input);
  return payload.hook === 'event' ? objectOf(input.properties ?? input.data) : input;
}

function startOf(isChild: boolean, source: 'startup' | 'resume', info: unknown): HostEvent {
  return isChild
    ? { kind: 'subagent-start', agentType: stringOf(objectOf(info).agent) }
    : { kind: 'session-start', source };
}

function stopOf({ saidChars }: JsonObject, isChild: boolean, running?: string[]): HostEvent {
  return isChild ? { kind: 'subagent-stop', resultChars: numberOf(saidChars) ?? 0 } : { kind: 'turn-end', running };
}

/** `run` puts quotes around an argument that has a space in it. */
function turnOf(text: string): HostEvent {
  const isQuoted = text.startsWith('"') && text.endsWith('"');
  return { kind: 'turn-start', prompt: isQuoted ? text.slice(1, -1).replaceAll('\\"', '"') : text };
}

function firstMajor(name: unknown, payload: JsonObject, isChild: boolean): HostEvent | undefined {
  const [subject, output] = [subjectOf(payload), objectOf(payload.output)];
  const callIn = (holder: JsonObject, args: unknown): ToolCall =>
    callOf(required(holder, 'callID'), required(holder, 'tool'), args, payload.shell);
  switch (name) {
    case 'session.created':
      return startOf(isChild, 'startup', subject.info);
    case RESUMED:
      return startOf(isChild, 'resume', subject);
    case 'session.compacted':
      return isChild ? undefined : { kind: 'session-start', source: 'compact' };
    case 'session.idle':
      return stopOf(payload, isChild);
    case 'chat.message': {
      // The client writes synthetic parts itself, as when a background task reports.
      const typed = arrayOf(output.parts)
        .map(objectOf)
        .filter(({ synthetic }) => synthetic !== true);
      return typed.length > 0 && !isChild ? turnOf(stringsOf(typed.map(({ text }) => text)).join('\n')) : undefined;
    }
    case 'tool.execute.before':
      return { kind: 'pre', call: callIn(subject, output.args) };
    case 'tool.execute.after': {
      const call = callIn(subject, subject.args);
      return { kind: 'post', call, result: resultOf(call, subject.args, output) };
    }
    case 'message.part.updated': {
      // The only word of a call that threw or was refused.
      const part = objectOf(subject.part);
      const state = objectOf(part.state);
      if (part.type !== 'tool' || state.status !== 'error') return undefined;
      return { kind: 'post', call: callIn(part, state.input), result: failureOf(state) };
    }
    default:
      return undefined;
  }
}

function secondMajor(name: unknown, payload: JsonObject, isChild: boolean): HostEvent | undefined {
  const subject = subjectOf(payload);
  const callIn = (): ToolCall =>
    callOf(required(subject, 'id'), required(subject, 'tool'), subject.input, payload.shell);
  switch (name) {
    case CREATED:
      return startOf(isChild, 'startup', subject);
    case RESUMED:
      return startOf(isChild, 'resume', subject);
    case 'session.compaction.ended':
      return isChild ? undefined : { kind: 'session-start', source: 'compact' };
    case 'experimental.idle':
      return stopOf(
        payload,
        isChild,
        stringsOf(arrayOf(subject.background).map((job) => objectOf(job).childSessionID)),
      );
    case 'session.execution.succeeded':
    case 'session.execution.failed':
    case 'session.execution.interrupted':
      return stopOf(payload, isChild);
    case CHILD_FAILED:
      return { kind: 'subagent-failed', subagent: required(subject, 'childSessionID') };
    case 'prompt':
      return isChild ? undefined : turnOf(stringOf(objectOf(subject.prompt).text) ?? '');
    case 'execute.before':
      return { kind: 'pre', call: callIn() };
    case 'execute.after': {
      const call = callIn();
      const result = subject.error ? failureOf(subject) : resultOf(call, subject.input, objectOf(subject.result));
      return { kind: 'post', call, result };
    }
    default:
      return undefined;
  }
}

/** Undefined for a payload that needs no handling. */
export function eventOf(payload: JsonObject, isChild: boolean): HostEvent | undefined {
  const name = payload.hook === 'event' ? objectOf(payload.input).type : payload.hook;
  return (payload.major === 2 ? secondMajor : firstMajor)(name, payload, isChild);
}
