import { isSwitchedOff } from '../config/settings.js';
import { handleSignal } from '../engine/engine.js';
import type { Signal, Verdict } from '../engine/signal.js';
import { reportFault } from '../project/faults.js';
import { findProject, type Project } from '../project/project.js';
import { messageOf } from '../support/errors.js';
import { isObject, type JsonObject, stringOf, stringsOf } from '../support/json.js';
import type { Environment, HookAdapter } from './host.js';
import { parsePayload } from './payload.js';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

function projectAmong(dirs: readonly string[]): Project | undefined {
  for (const dir of dirs) {
    const project = findProject(dir);
    if (project) return project;
  }
  return undefined;
}

/** `text` is undefined for a payload past the limit. Gives what to print. Whatever the payload, the call goes on. */
export function runHook(adapter: HookAdapter, text: string | undefined, env: Environment, cwd: string): string {
  if (text?.trim() === '') return '';
  const parsed = text && parsePayload(text);
  const payload: JsonObject = isObject(parsed) ? parsed : {};
  const project = projectAmong(stringsOf(adapter.startDir(env, cwd), payload.cwd, cwd));
  if (!project) return '';
  let verdict: Verdict | undefined;
  try {
    if (text === undefined)
      throw new Error(`a hook payload was over ${MAX_PAYLOAD_BYTES >> 20} MB and was not recorded`);
    if (!isObject(parsed)) throw new Error('a hook payload was not a JSON object and was not recorded');
    const signal = adapter.parse(payload, env);
    if (!signal || (adapter.relay && isSwitchedOff(project))) return '';
    const handle = (one: Signal): Verdict => handleSignal(project, adapter.dialect, one);
    verdict = adapter.relay ? adapter.relay(signal, payload, project, handle) : handle(signal);
  } catch (error) {
    if (isSwitchedOff(project)) return '';
    const session = stringOf(payload.session_id) ?? new Date().toISOString().slice(0, 10);
    verdict = { context: [], notices: stringsOf(reportFault(project, session, messageOf(error))) };
  }
  const reply = verdict && adapter.reply(verdict, payload);
  return reply ? `${JSON.stringify(reply)}\n` : '';
}
