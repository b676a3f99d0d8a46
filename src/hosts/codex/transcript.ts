/** Codex's rollouts: a row a line, `session_meta` first, and a file for each subagent. */
import { join } from 'node:path';
import type { HostEvent, Origin } from '../../engine/signal.js';
import { isObject, type JsonObject, objectOf, stringOf, textOf } from '../../platform/json.js';
import { shellIn } from '../shell-syntax.js';
import type { TimedSignal, TranscriptFile, TranscriptReader } from '../transcript.js';
import { dialect } from './adapter.js';
import { codexHome } from './config.js';
import { heardOfItem } from './items.js';
import { ModelCalls } from './model-calls.js';
import { typedIn } from './tools.js';

/** Turns the rows of one thread into what the hooks would have heard. */
class Listener {
  readonly origin: Origin;
  private readonly calls: ModelCalls;
  /** A fork begins with a copy of its parent's rows, which are the parent's to tell. */
  private inherited = false;
  /** The client wrote the prompts itself, as for a review. */
  private readonly isAutomatic: boolean;

  constructor(
    private readonly thread: string,
    cwd: string,
    meta: JsonObject,
  ) {
    const { subagent } = objectOf(meta.source);
    const parent = stringOf(meta.parent_thread_id ?? objectOf(objectOf(subagent).thread_spawn).parent_thread_id);
    const session = stringOf(meta.session_id) ?? parent ?? thread;
    const [agent, branch] = [session === thread ? undefined : thread, stringOf(objectOf(meta.git).branch)];
    this.origin = { session, agent, cwd, branch, attended: meta.source !== 'exec' };
    this.isAutomatic = subagent !== undefined;
    this.calls = new ModelCalls(meta.history_mode === 'paginated', shellIn(cwd));
  }

  *hear(type: unknown, row: JsonObject): Generator<HostEvent> {
    if (type === 'session_meta' && row.id !== this.thread) this.inherited = true;
    // Ids begin with their time, so a thread's own turns sort after it.
    if (row.type === 'task_started' && !(String(row.turn_id) < this.thread)) this.inherited = false;
    if (this.inherited) return;
    if (type === 'turn_context') {
      this.origin.model = stringOf(row.model) ?? this.origin.model;
      this.origin.cwd = stringOf(row.cwd) ?? this.origin.cwd;
    } else if (type === 'compacted' && !this.origin.agent) yield { kind: 'session-start', source: 'compact' };
    else if (type === 'event_msg' || type === 'response_item') yield* this.step(row);
  }

  private *step(row: JsonObject): Generator<HostEvent> {
    const { agent } = this.origin;
    const id = stringOf(row.call_id);
    const item = objectOf(row.item);
    if (row.type === 'user_message' || item.type === 'UserMessage') {
      const prompt = this.isAutomatic ? undefined : typedIn(row.message ?? item.content);
      if (!agent) yield { kind: 'turn-start', prompt };
    } else if (row.type === 'task_complete' || row.type === 'turn_aborted') {
      yield* this.calls.abandon();
      yield agent
        ? { kind: 'subagent-stop', resultChars: textOf(row.last_agent_message).length }
        : { kind: 'turn-end' };
    } else if (row.type === 'item_completed') {
      this.calls.note(String(item.id), item);
      if (this.calls.itemised) yield* heardOfItem(item);
    } else if (!id) return;
    else if (row.type === 'function_call' || row.type === 'custom_tool_call') yield* this.calls.begin(id, row);
    else if (row.type === 'patch_apply_end') yield* this.calls.patchEnded(id, row);
    else if (String(row.type).endsWith('_call_output')) yield* this.calls.end(id, row.output);
  }
}

async function* signals(file: TranscriptFile): AsyncGenerator<TimedSignal> {
  let listener: Listener | undefined;
  for await (const { type, timestamp, payload } of file.rows()) {
    const atMs = Date.parse(String(timestamp));
    if (!isObject(payload) || !(atMs >= 0)) file.unreadable();
    else if (listener) for (const heard of listener.hear(type, payload)) yield { ...listener.origin, atMs, ...heard };
    else {
      const [thread, cwd] = [stringOf(payload.id), stringOf(payload.cwd)];
      if (type !== 'session_meta' || !thread || !cwd) file.unreadable();
      else {
        listener = new Listener(thread, cwd, payload);
        const origin = { ...listener.origin, atMs };
        yield origin.agent
          ? { ...origin, kind: 'subagent-start' }
          : { ...origin, kind: 'session-start', source: 'startup' };
      }
    }
  }
}

export const codexReader: TranscriptReader = {
  dialect,
  recognises: (start) => /^\s*\{[^\n]*"type"\s*:\s*"session_meta"/.test(start),
  signals,
  // Rollouts are filed by date, whatever their project.
  locations: (_roots, env, home) => ['sessions', 'archived_sessions'].map((name) => join(codexHome(env, home), name)),
  workTreeFolders: [],
};
