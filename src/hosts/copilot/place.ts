/** Places a payload among those before it: gives it the ids that it lacks, and adds what the client never sends. */
import type { SignalOf } from '../../engine/middleware.js';
import type { HostEvent, Signal } from '../../engine/signal.js';
import { fileKey } from '../../platform/fnv.js';
import { type JsonObject, objectOf, textOf } from '../../platform/json.js';
import { pushCapped } from '../../platform/lists.js';
import { abandon, begin, end, keyOf, type Sighting } from './calls.js';
import type { Agent, Agents } from './memory.js';
import { runningShellIn, shellResultOf } from './shell.js';
import { announced, dueStart } from './starts.js';
import { failuresIn, leaveBackground, link, promptMark } from './subagents.js';
import { argumentsOf, callOf } from './tools.js';

const REMEMBERED_RUNNING = 32;
const NOTICES = /^\s*<system_notification>/;
const AUTOPILOT = /^\s*You have not yet marked the task as complete using the task_complete tool\./;

/** With an `agent`, it is about a subagent of the payload's sender. */
export type Heard = HostEvent & { agent?: string };

export interface Scene {
  payload: JsonObject;
  atMs: number;
  retried?: boolean;
  /** The payload's sender. */
  self: Agent;
  /** Absent for the main agent. */
  parent?: Agent;
  agents: Agents;
  /** The arguments of the call with this key, if the client's log still has them. */
  recall(key: string): unknown;
}

function sightingOf({ payload, atMs, retried }: Scene, tool: string): Sighting {
  return { tool, key: keyOf(tool, argumentsOf(payload.toolArgs)), atMs, retried };
}

function refusals({ self, atMs, retried }: Scene): Heard[] {
  const calls = abandon(self, atMs, retried).map(({ id, tool }) => ({
    call: { id, tool, action: { kind: 'other' as const }, inputChars: 0 },
    resultChars: 0,
  }));
  return calls.length > 0 ? [{ kind: 'batch', calls }] : [];
}

function opening({ self, parent, atMs, retried }: Scene, isPrompt: boolean): Heard[] {
  const source = !parent && dueStart(self, isPrompt, atMs, retried);
  return source ? [{ kind: 'session-start', source }] : [];
}

function placePre(scene: Scene, { call }: SignalOf<'pre'>): Heard[] {
  const before = [...refusals(scene), ...opening(scene, false)];
  const begun = begin(scene.self, sightingOf(scene, call.tool));
  if (call.action.kind === 'delegate') begun.prompt = promptMark(call.action.prompt);
  // A check that is read after this would be taken for one of the files as they are then.
  if (call.action.kind === 'write' || call.action.kind === 'shell') scene.self.shells = [];
  return [...before, { kind: 'pre', call: { ...call, id: begun.id } }];
}

/** A command that outlasted its call shows its end in a later read of its shell, and is then recorded with that end. */
function lateEnd({ self, payload, atMs, retried, recall }: Scene, id: string, text: string): Heard[] {
  const { shellId } = objectOf(argumentsOf(payload.toolArgs));
  const shell = self.shells.findLast((one) => one.id === shellId);
  if (!shell || (shell.endedMs && !(retried && shell.endedMs === atMs))) return [];
  const result = shellResultOf(text);
  const args = result.exitCode !== undefined && recall(shell.key);
  if (!args) return [];
  shell.endedMs = atMs;
  // The read has counted what the model got.
  return [
    {
      kind: 'post',
      call: { ...callOf(`${id}-end`, shell.tool, args), inputChars: 0 },
      result: { ...result, chars: 0 },
    },
  ];
}

function placePost(scene: Scene, { call, result }: SignalOf<'post'>): Heard[] {
  const { self, payload, agents } = scene;
  const { id, tool, key, subagent: linked } = end(self, sightingOf(scene, call.tool));
  const subagent = result.subagent ?? linked;
  const post: Heard = { kind: 'post', call: { ...call, id }, result: { ...result, subagent } };
  const text = textOf(objectOf(payload.toolResult).textResultForLlm);
  const shell = call.action.kind === 'shell' && runningShellIn(text);
  if (shell) pushCapped(self.shells, { id: shell, tool, key }, REMEMBERED_RUNNING);
  if (/^read_(bash|powershell)$/.test(tool)) return [post, ...lateEnd(scene, id, text)];
  if (!subagent || agents(subagent).stopped) return [post];
  if (result.status !== 'unfinished') return [post, { kind: 'subagent-stop', agent: subagent, resultChars: 0 }];
  const name = fileKey(textOf(objectOf(argumentsOf(payload.toolArgs)).name));
  leaveBackground(self, subagent);
  pushCapped(self.background, { id: subagent, name }, REMEMBERED_RUNNING);
  return [post];
}

/** Only a person's prompt starts a turn. As a new turn, an agent that was sent back could be sent back without end. */
function placePrompt(scene: Scene, signal: SignalOf<'turn-start'>): Heard[] {
  const { self, parent } = scene;
  const { agent, prompt = '' } = signal;
  if (NOTICES.test(prompt)) return failuresIn(self, prompt);
  if (parent && agent) link(parent, agent, prompt);
  if (parent || AUTOPILOT.test(prompt) || self.sentBack === fileKey(prompt.trim())) return [];
  return [...opening(scene, true), { kind: 'turn-start', prompt }];
}

export function place(scene: Scene, signal: Signal): Heard[] {
  const { self, parent, payload, atMs } = scene;
  const running = self.background.map(({ id }) => id);
  switch (signal.kind) {
    case 'pre':
      return placePre(scene, signal);
    case 'post':
      return placePost(scene, signal);
    case 'turn-start':
      return placePrompt(scene, signal);
    case 'turn-end':
      return [...refusals(scene), { kind: 'turn-end', running }];
    case 'session-start': {
      const source = announced(self, signal.source, atMs);
      return source ? [{ kind: 'session-start', source }] : [];
    }
    case 'session-end':
      // Without a terminal the client says this after each turn, even when a subagent's report will bring another.
      if (payload.reason === 'complete' && running.length > 0) return [];
      self.ended = true;
      return [...refusals(scene), { kind: 'session-end' }];
    case 'subagent-stop':
      self.stopped = true;
      if (parent) leaveBackground(parent, signal.agent);
      return [...refusals(scene), { kind: 'subagent-stop', resultChars: signal.resultChars }];
    case 'subagent-start':
      return [{ kind: 'subagent-start', agentType: signal.agentType }];
    default:
      return [];
  }
}
