import { join } from 'node:path';
import { readSlice, removeOlder, statOf } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import { arrayOf, objectOf, parseOrUndefined } from '../../platform/json.js';
import { acquireLock } from '../../platform/lock.js';
import type { Project } from '../../platform/project.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import { type Calls, keyOf, noCalls, type Pending } from './calls.js';
import { DELEGATE_TOOL } from './tools.js';

const LOCK_WAIT_MS = 1000;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const CHAT_TAIL_BYTES = 256 * 1024;

const dirOf = (project: Project): string => join(project.local, 'gemini');

function orNothing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Runs `change` on the session's calls and keeps the result. The hooks of parallel calls run at once, hence the lock. */
export function withCalls<T>(project: Project, session: string, change: (calls: Calls) => T): T {
  const path = join(dirOf(project), fileKey(session));
  const release = orNothing(() => acquireLock(dirOf(project), LOCK_WAIT_MS));
  try {
    const calls = readState<Calls>(path, ({ recent }) => Array.isArray(recent)) ?? noCalls();
    const result = change(calls);
    tryWriteState(path, calls);
    return result;
  } finally {
    release?.();
  }
}

export function forgetOldSessions(project: Project): void {
  orNothing(() => removeOlder(dirOf(project), KEPT_MS));
}

/** The client writes a reply's calls to the chat before their hooks run. A subagent's go to a file of its own. */
export function pendingIn(chat: string | undefined): Pending | undefined {
  const stats = chat === undefined ? undefined : orNothing(() => statOf(chat));
  if (!chat || !stats?.isFile()) return undefined;
  const tail = orNothing(() => readSlice(chat, Math.max(0, stats.size - CHAT_TAIL_BYTES), CHAT_TAIL_BYTES).toString());
  const line = tail?.split('\n').findLast((one) => one.startsWith('{"id":') && one.includes('"toolCalls":'));
  const reply = objectOf(parseOrUndefined(line ?? ''));
  const calls = arrayOf(reply.toolCalls).map(objectOf);
  const waiting = calls.filter(({ result }) => !result);
  if (waiting.length === 0) return undefined;
  return {
    keys: waiting.map(({ name, args }) => keyOf(String(name), args)),
    sinceMs: Date.parse(String(reply.timestamp)) || 0,
    delegates: calls.some(({ name }) => name === DELEGATE_TOOL),
  };
}
