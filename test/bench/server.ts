import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { lastRuns } from '../../src/hosts/last-run.js';
import { type BenchProject, CLI } from './project.js';

export async function until(holds: () => boolean, what: string): Promise<void> {
  for (let tries = 0; !holds(); tries++) {
    if (tries === 3000) throw new Error(`gave up waiting for ${what}`);
    await setTimeout(20);
  }
}

/** Runs `work` while `orch mcp` serves the hooks that this process starts, as it would a host's. */
export async function whileServed<T>(project: BenchProject, work: () => T | Promise<T>): Promise<T> {
  const { root: cwd, env, home, paths } = project;
  const server = spawn(process.execPath, [CLI, 'mcp'], { cwd, env, stdio: ['pipe', 'ignore', 'inherit'] });
  const run = join(home, '.cache/orch/run');
  try {
    await until(
      () => existsSync(run) && readdirSync(run).some((name) => name.endsWith(`-${process.pid}`)),
      'the server',
    );
    const result = await work();
    if (lastRuns(paths)[0]?.route !== 'server') throw new Error('Node answered, and not the server');
    return result;
  } finally {
    server.stdin.end();
    await once(server, 'exit');
  }
}
