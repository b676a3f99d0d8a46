import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each client has a namespace of its own, so one port serves them all. */
const MODEL_PORT = 8484;
export const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;

const BRIDGE = fileURLToPath(new URL('./bridge.ts', import.meta.url));
const TSX = createRequire(import.meta.url).resolve('tsx');

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  /** The client's whole environment. Nothing is inherited. */
  env: Record<string, string>;
}

export interface BridgePlan extends Launch {
  socket: string;
  port: number;
}

export type Argv = [command: string, ...args: string[]];

/**
 * The command line that runs a client where its only network is `MODEL_URL`, relayed to `socket`.
 * Every wrapper execs the next, so the process started is the bridge, and SIGTERM to it ends the client.
 */
export function isolate(launch: Launch, socket: string, scratch: string): Argv {
  requireNamespaces(scratch);
  const plan = join(scratch, 'plan.json');
  writeFileSync(plan, JSON.stringify({ ...launch, socket, port: MODEL_PORT } satisfies BridgePlan));
  return inNamespace([process.execPath, '--import', TSX, BRIDGE, plan], scratch);
}

function inNamespace(argv: Argv, scratch: string): Argv {
  const env = ['-i', 'PATH=/usr/sbin:/usr/bin:/sbin:/bin', `TMPDIR=${scratch}`];
  const unshare = ['unshare', '--net', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
  return ['env', ...env, ...unshare, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...argv];
}

function requireNamespaces(scratch: string): void {
  const [command, ...args] = inNamespace(['true'], scratch);
  const { status, stderr, error } = spawnSync(command, args, { encoding: 'utf8' });
  if (status === 0) return;
  throw new Error(
    'Real hosts run only inside a network namespace. That needs Linux, `unshare` (util-linux), `ip` (iproute2), ' +
      `and root or unprivileged user namespaces.\n${error?.message ?? stderr}`,
  );
}
