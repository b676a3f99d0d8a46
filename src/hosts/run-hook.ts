import { reportFault } from '../engine/faults.js';
import { isSwitchedOff } from '../engine/settings/settings.js';
import type { Signal, Verdict } from '../engine/signal.js';
import { openEngine } from '../features/index.js';
import { messageOf } from '../platform/errors.js';
import { isObject, type JsonObject, stringOf, stringsOf } from '../platform/json.js';
import { findProject, type Project } from '../platform/project.js';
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
    const handle = (one: Signal): Verdict => openEngine(project).handle(adapter.dialect, one);
    verdict = adapter.relay ? adapter.relay(signal, payload, project, handle) : handle(signal);
  } catch (error) {
    if (isSwitchedOff(project)) return '';
    const session = stringOf(payload.session_id) ?? new Date().toISOString().slice(0, 10);
    verdict = { context: [], notices: stringsOf(reportFault(project, session, messageOf(error))) };
  }
  const reply = verdict && adapter.reply(verdict, payload);
  return reply ? `${JSON.stringify(reply)}\n` : '';
}
