/**
 * Under GitHub Actions the client strips a hook's environment down to a short list. It still fills `$NAME` in its
 * settings from the whole of it, so each handler carries what we need in one variable of its own.
 */
import type { Environment } from '../host.js';

export const CARRIER = 'ORCH_CARRIED';

/** What hooks go by and the client does not spare. It spares `PATH`, `HOME` and `GIT_CONFIG_*`. */
const CARRIED = ['CI', 'ORCH_INTENT', 'GIT_AUTHOR_EMAIL', 'GIT_AUTHOR_NAME', 'EMAIL', 'XDG_CONFIG_HOME'];

/** A handler's `env`. Under their own names, unset variables would reach git as the text `$NAME`. */
export const HANDLER_ENV: Environment = { [CARRIER]: CARRIED.map((name) => `${name}=$${name}`).join('\n') };

/** `env` with what the client stripped put back. */
export function restore(env: Environment): Environment {
  const pairs = (env[CARRIER] ?? '').split('\n').map((line) => line.split(/=(.*)/));
  const carried = pairs.filter(([name = '', value]) => CARRIED.includes(name) && !env[name] && value !== `$${name}`);
  return { ...env, ...Object.fromEntries(carried) };
}
