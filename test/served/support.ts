import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { lastRuns } from '../../src/hosts/last-run.js';
import { namesIn, unlessMissing } from '../../src/platform/files.js';
import { CLI, type Repo } from '../support/repo.js';

const SETTINGS = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };

export const runFolder = (repo: Repo) => join(repo.home, '.cache/orch/run');
export const deskOf = (repo: Repo, server: ChildProcess) => join(runFolder(repo), `server-${server.pid}`);
export const lastRoute = (repo: Repo) => lastRuns(repo.project)[0]?.route;

/** The command line that `init` wired. */
export function wiredCommand(repo: Repo, host = 'claude', event = 'SessionStart'): string {
  if (host === 'copilot') return JSON.parse(repo.read('.github/hooks/orch.json')).hooks.preToolUse[0].bash;
  return JSON.parse(repo.read(SETTINGS[host])).hooks[event][0].hooks[0].command;
}

export async function until(holds: () => unknown, what = String(holds)) {
  for (const deadline = Date.now() + 60_000; !holds(); await delay(10)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

export function isServing(repo: Repo, server: ChildProcess): boolean {
  return namesIn(runFolder(repo))
    .filter((name) => name.endsWith(`-${process.pid}`))
    .some((name) => Number(unlessMissing(() => readFileSync(join(runFolder(repo), name, 'pid')))) === server.pid);
}

/** Starts `orch mcp` as a host does. This process stands for the host, so the clients that it starts find the server. */
export function spawnServer(repo: Repo, env = {}): ChildProcess {
  return spawn(process.execPath, [CLI, 'mcp'], { cwd: repo.root, env: { ...repo.env, ...env } });
}

export async function kill(child: ChildProcess) {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

/** Resolves once the server answers hooks. It ends with the test. */
export async function startServer(repo: Repo, env = {}): Promise<ChildProcess> {
  const server = spawnServer(repo, env);
  onTestFinished(() => kill(server));
  await until(() => isServing(repo, server));
  return server;
}

/** A PATH on which `program` is this shell script. */
export function pathWith(repo: Repo, program: string, script: string): string {
  const dir = join(repo.home, `bin-${Buffer.from(script).toString('hex').slice(0, 40)}`);
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, program), `#!/bin/sh\n${script}\n`);
  chmodSync(join(dir, program), 0o755);
  return `${dir}:${repo.env.PATH}`;
}

/** A client's environment in which its time never runs out, however busy the machine. */
export const patient = (repo: Repo) => ({ PATH: pathWith(repo, 'sleep', 'exec /bin/sleep 600') });

export interface ClientOptions {
  host?: string;
  shell?: string[];
  env?: Record<string, string | undefined>;
  command?: string;
}

/** Runs the wired command on a payload. It throws unless the hook exits 0 with nothing on standard error. */
export function viaClient(repo: Repo, input: string, options: ClientOptions = {}): string {
  const { host = 'claude', shell = ['sh'], command = wiredCommand(repo, host) } = options;
  const { status, stdout, stderr } = spawnSync(shell[0], [...shell.slice(1), '-c', command], {
    cwd: repo.root,
    env: { ...repo.env, ...options.env },
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 60_000,
  });
  if (status !== 0 || stderr) throw new Error(`the hook exited ${status}: ${stderr}`);
  return stdout;
}

/** The same, but Node refuses to start, so it throws unless a server answers. */
export function viaServer(repo: Repo, input: string, options: ClientOptions = {}): string {
  const env = { ...patient(repo), NODE_OPTIONS: '--the-server-was-to-answer', ...options.env };
  const reply = viaClient(repo, input, { ...options, env });
  if (reply.includes('orch failed to run')) throw new Error('no server answered');
  return reply;
}

/** A session whose every step goes through the wired command. */
export function wiredSession(repo: Repo, id = 'session-1', shell = ['sh']) {
  return new ScriptedSession(repo.root, id, (payload) => viaClient(repo, payload, { shell }));
}
