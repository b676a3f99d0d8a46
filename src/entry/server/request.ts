/** A hook's request, as the client writes it. */
import { realpathSync } from 'node:fs';
import { HOSTS, hostNamed } from '../../hosts/index.js';
import { COMMON_VARIABLES, MAX_PAYLOAD_BYTES, type Resident, runHook } from '../../hosts/run-hook.js';
import { unique } from '../../platform/lists.js';
import { IDENTITY_VARIABLES } from '../../platform/person.js';
import { decode } from '../../platform/text.js';

/** What decides how git behaves. A host gives its hooks more of the person's environment than its servers. */
const GIT_VARIABLES = ['PATH', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'];

/** The variables that travel with each request. The rest of the environment, with its secrets, stays off the disk. */
export const VARIABLES: readonly string[] = unique([
  ...COMMON_VARIABLES,
  ...GIT_VARIABLES,
  ...IDENTITY_VARIABLES,
  ...HOSTS.flatMap(({ hooks }) => hooks?.variables ?? []),
]);

function setVariable(name: string, value: string | undefined): void {
  if (value) process.env[name] = value;
  else delete process.env[name];
}

/** The fields each end in a zero byte: the host, the directory, `NAME=value` for each variable, nothing, the payload. */
export function answerRequest(request: Buffer, resident: Resident, isWithdrawn: () => boolean): string {
  const end = request.indexOf('\0\0');
  const [host, dir = '', ...pairs] = request.toString('utf8', 0, end).split('\0');
  const adapter = hostNamed(host)?.hooks;
  if (!adapter) throw new Error(`a hook named the unknown host "${host}"`);
  const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s)));
  const payload = request.subarray(end + 2, -1);
  const text = payload.length > MAX_PAYLOAD_BYTES ? undefined : decode(payload);
  // The shell keeps the symbolic links in its directory's name, and Node does not.
  const cwd = realpathSync.native(dir);
  const own = GIT_VARIABLES.map((name) => process.env[name]);
  for (const name of GIT_VARIABLES) setVariable(name, env[name]);
  try {
    return runHook(adapter, text, env, cwd, resident, isWithdrawn);
  } finally {
    for (const [at, name] of GIT_VARIABLES.entries()) setVariable(name, own[at]);
  }
}
