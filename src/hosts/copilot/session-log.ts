/** The client's own log of a session, whose format is internal to it. */
import { join } from 'node:path';
import { objectOf, parseOrUndefined } from '../../platform/json.js';
import type { Environment } from '../host.js';
import { keyOf } from './calls.js';
import { homeFolder } from './settings.js';
import { tailOf } from './tail.js';

const TAIL_BYTES = 4 * 1024 * 1024;

/** The arguments of a recent call. They are looked up there because `orch` keeps no unmasked command itself. */
export function loggedArguments(env: Environment, session: string, key: string): unknown {
  const path = join(homeFolder(env, env.HOME ?? ''), 'session-state', session, 'events.jsonl');
  return (tailOf(path, TAIL_BYTES) ?? '')
    .split('\n')
    .filter((line) => line.startsWith('{"type":"tool.execution_start"'))
    .map((line) => objectOf(objectOf(parseOrUndefined(line)).data))
    .findLast((call) => keyOf(String(call.toolName), call.arguments) === key)?.arguments;
}
