/** Fields that the hosts' hook payloads have in common. */
import type { Origin } from '../engine/signal.js';
import type { SessionStarted } from '../events/types.js';
import { isObject, type JsonObject, parseOrUndefined, stringOf } from '../platform/json.js';
import { pruneJson } from '../platform/prune-json.js';
import type { Environment } from './host.js';

/** Shorter JSON cannot take up much memory, whatever its shape. */
const PRUNE_FROM_CHARS = 1024 * 1024;
const NAMES = ['hook_event_name', 'session_id', 'tool_name', 'tool_use_id'];

/** Undefined when `text` is not JSON. */
export function parsePayload(text: string): unknown {
  const payload = parseOrUndefined(text.length < PRUNE_FROM_CHARS ? text : pruneJson(text));
  if (!isObject(payload)) return payload;
  for (const field of NAMES) if (typeof payload[field] === 'string') payload[field] = payload[field].trim();
  return payload;
}

export function required(payload: JsonObject, field: string): string {
  const value = payload[field];
  const text = typeof value === 'number' ? String(value) : stringOf(value);
  if (text === undefined) throw new Error(`a hook payload had no "${field}", so that call was not recorded`);
  return text;
}

export function isAttended(env: Environment): boolean {
  return !env.CI || env.CI === 'false' || env.CI === '0';
}

export function originOf(payload: JsonObject, attended: boolean): Origin {
  return {
    session: required(payload, 'session_id'),
    agent: stringOf(payload.agent_id),
    cwd: stringOf(payload.cwd) ?? '.',
    model: stringOf(payload.model),
    attended,
  };
}

export function sourceOf(source: unknown): SessionStarted['source'] {
  return source === 'resume' || source === 'clear' || source === 'compact' ? source : 'startup';
}
