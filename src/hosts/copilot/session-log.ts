/** The client's own log of a session, whose format is internal to it. */
import { join } from 'node:path';
import { sleep } from '../../platform/files.js';
import { objectOf, parseOrUndefined } from '../../platform/json.js';
import type { Environment } from '../host.js';
import { keyOf } from './calls.js';
import { homeFolder } from './settings.js';
import { tailOf } from './tail.js';

const TAIL_BYTES = 4 * 1024 * 1024;
/** The client writes its log a tenth of a second late, and a quick command can end before that. */
const WAIT_MS = 750;
const POLL_MS = 50;

function argumentsIn(path: string, key: string): unknown {
  return (tailOf(path, TAIL_BYTES) ?? '')
    .split('\n')
    .filter((line) => line.startsWith('{"type":"tool.execution_start"'))
    .map((line) => objectOf(objectOf(parseOrUndefined(line)).data))
    .findLast((call) => keyOf(String(call.toolName), call.arguments) === key)?.arguments;
}

/** The arguments of a recent call. They are looked up there because `orch` keeps no unmasked command itself. */
export function loggedArguments(env: Environment, session: string, key: string): unknown {
  const path = join(homeFolder(env, env.HOME ?? ''), 'session-state', session, 'events.jsonl');
  const untilMs = Date.now() + WAIT_MS;
  for (;;) {
    const found = argumentsIn(path, key);
    if (found !== undefined || Date.now() >= untilMs) return found;
    sleep(POLL_MS);
  }
}
