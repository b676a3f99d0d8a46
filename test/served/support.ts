import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { lastRuns } from '../../src/hosts/last-run.js';
import { CLI, type Repo } from '../support/repo.js';

const SETTINGS = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };

export const runFolder = (repo: Repo) => join(repo.home, '.cache/orch/run');

/** The command line that `init` wired. */
export function wiredCommand(repo: Repo, host = 'claude', event = 'SessionStart'): string {
  return JSON.parse(repo.read(SETTINGS[host])).hooks[event][0].hooks[0].command;
}

/** Starts `orch mcp` as a host does. This process stands for the host, so the clients that it starts find the server. */
export async function startServer(repo: Repo, cli = CLI): Promise<ChildProcess> {
  const server = spawn(process.execPath, [cli, 'mcp'], { cwd: repo.root, env: repo.env });
  const exit = once(server, 'exit');
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await exit;
  });
  await vi.waitUntil(() => isServing(repo, server), { timeout: 30_000, interval: 10 });
  return server;
}

export function isServing(repo: Repo, server: ChildProcess): boolean {
  const names = existsSync(runFolder(repo)) ? readdirSync(runFolder(repo)) : [];
  const pidFiles = names
    .filter((name) => name.endsWith(`-${process.pid}`))
    .map((name) => join(runFolder(repo), name, 'pid'));
  return pidFiles.some((path) => existsSync(path) && Number(readFileSync(path, 'utf8')) === server.pid);
}

/** Runs the wired command on a payload. It throws unless the hook exits 0 with nothing on standard error. */
export function viaClient(repo: Repo, payload: string, { host = 'claude', shell = ['sh'] } = {}): string {
  const { status, stdout, stderr } = repo.run(shell[0], [...shell.slice(1), '-c', wiredCommand(repo, host)], payload);
  if (status !== 0 || stderr) throw new Error(`the hook exited ${status}: ${stderr}`);
  return stdout;
}

/** A session whose every step goes through the wired command. */
export function wiredSession(repo: Repo, id = 'session-1', shell = ['sh']) {
  return new ScriptedSession(repo.root, id, (payload) => viaClient(repo, payload, { shell }));
}

export const lastRoute = (repo: Repo) => lastRuns(repo.project)[0]?.route;
