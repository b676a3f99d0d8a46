import { isAbsolute, resolve } from 'node:path';
import { firstTime, reportFault } from '../engine/faults.js';
import { isSwitchedOff } from '../engine/settings/settings.js';
import type { Signal, Verdict } from '../engine/signal.js';
import { openEngine } from '../features/index.js';
import { messageOf } from '../platform/errors.js';
import { isObject, type JsonObject, stringOf, stringsOf } from '../platform/json.js';
import { findProject, type Project } from '../platform/project.js';
import type { Environment, HookAdapter } from './host.js';
import { noteRun } from './last-run.js';
import { parsePayload } from './payload.js';
import { isTwin, withoutPrompt } from './twins.js';
import { withUserFiles } from './user-folder.js';
import { workTreeNotices } from './work-tree-advice.js';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

function projectAmong(dirs: readonly string[]): Project | undefined {
  for (const dir of dirs) {
    const project = findProject(dir);
    if (project) return project;
  }
  return undefined;
}

/** What every host's hooks go by, beside the host's own `variables`. */
export const COMMON_VARIABLES = ['CI', 'HOME', 'ORCH_INTENT', 'ORCH_WIRING', 'ORCH_RETRY', 'ORCH_OTHER_NODE'];

const OTHER_NODE =
  'orch: the Node that "orch init" named is gone, so the hooks use another, and the MCP tools may be missing. Run "orch init" again.';

/** For a process that stays, and answers many hooks. */
export interface Resident {
  /** Has what the features derive from this project's ledger refreshed, once the agent has its answer. */
  refreshLater(project: Project): void;
}

/** Only declared variables reach a server, so only those count on either route. */
function declared(adapter: HookAdapter, env: Environment): Environment {
  return Object.fromEntries([...COMMON_VARIABLES, ...adapter.variables].map((name) => [name, env[name] || undefined]));
}

/** PowerShell decodes a program's output by the console's code page, which leaves only ASCII as it was. */
function asciiJson(reply: JsonObject): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(reply).replace(/[\u0080-\uffff]/g, escaped);
}

/**
 * Gives what to print. Whatever the payload, the call goes on. `text` is undefined for a payload past the limit.
 * Once `isWithdrawn` holds, another process answers this payload, and the result is to be thrown away.
 */
export function runHook(
  adapter: HookAdapter,
  text: string | undefined,
  hookEnv: Environment,
  cwd: string,
  resident?: Resident,
  isWithdrawn?: () => boolean,
): string {
  if (text?.trim() === '') return '';
  const wholeEnv = adapter.restore?.(hookEnv) ?? hookEnv;
  const env = declared(adapter, wholeEnv);
  const parsed = text && parsePayload(text);
  const payload: JsonObject = isObject(parsed) ? parsed : {};
  const project = projectAmong(stringsOf(adapter.startDir(env, cwd), payload.cwd, cwd));
  if (!project) return '';
  let verdict: Verdict | undefined;
  try {
    if (text === undefined)
      throw new Error(`a hook payload was over ${MAX_PAYLOAD_BYTES >> 20} MB and was not recorded`);
    if (!isObject(parsed)) throw new Error('a hook payload was not a JSON object and was not recorded');
    const heard = adapter.parse(payload, env);
    if (!heard || isWithdrawn?.() || isSwitchedOff(project)) return '';
    const mayHoldPrompt = heard.kind === 'turn-start' || heard.kind === 'session-start';
    if (isTwin(project, mayHoldPrompt ? withoutPrompt(payload) : text, env)) return '';
    const retried = !!env.ORCH_RETRY;
    const signal = { ...heard, retried, isWithdrawn, cwd: isAbsolute(heard.cwd) ? heard.cwd : resolve(cwd, heard.cwd) };
    const engine = openEngine(project, resident && ((): void => resident.refreshLater(project)));
    const dialect = withUserFiles(adapter.dialectOf?.(payload) ?? adapter.dialect, env.HOME);
    const route = resident ? 'server' : 'node';
    const handle = (one: Signal): Verdict =>
      engine.handle(dialect, { ...one, route, retried, isWithdrawn }, { env: wholeEnv });
    verdict = adapter.relay ? adapter.relay(signal, payload, project, handle, env) : handle(signal);
    noteRun(project, adapter.dialect.name, signal, route);
    verdict.notices.push(...workTreeNotices(project, dialect.name, signal, env));
    if (env.ORCH_OTHER_NODE && firstTime(project, `${signal.session} other Node`)) verdict.notices.push(OTHER_NODE);
  } catch (error) {
    if (isSwitchedOff(project)) return '';
    const session = stringOf(payload.session_id ?? payload.sessionId) ?? new Date().toISOString().slice(0, 10);
    verdict = { context: [], notices: stringsOf(reportFault(project, session, messageOf(error))) };
  }
  const lines = [adapter.reply(verdict, payload) ?? []].flat();
  return lines.map((line) => `${asciiJson(line)}\n`).join('');
}
