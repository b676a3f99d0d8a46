import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { sumOf } from '../../src/platform/lists.js';
import { millionEvents } from './ledgers.js';
import { CLI } from './project.js';
import type { Table } from './row.js';

/** V8 tidies its heap for a while after the work has ended. */
const SETTLE_MS = 30_000;
const IDLE_MS = 10_000;
const WAKE_MS = 30_000;

function cpuMs(pid: number | undefined): number {
  const onCpu = (thread: string) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return sumOf(readdirSync(`/proc/${pid}/task`), onCpu) / 1e6;
}

export async function benchWatch(): Promise<Table[] | string> {
  if (process.platform !== 'linux') return 'it reads /proc, which only Linux has';
  const { project } = millionEvents();
  const { root: cwd, env } = project;
  const child = spawn(process.execPath, [CLI, 'watch'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const printed = (ms: number) => once(child.stdout, 'data', { signal: AbortSignal.timeout(ms) });
  try {
    await printed(4 * WAKE_MS);
    await setTimeout(SETTLE_MS);
    const before = cpuMs(child.pid);
    await setTimeout(IDLE_MS);
    const value = cpuMs(child.pid) - before;
    // A watcher that has stopped watching would idle just as well.
    const woken = printed(WAKE_MS);
    project.begin(randomUUID());
    await woken;
    return [
      {
        title: 'At 1,000,000 events, CPU in ms',
        digits: 1,
        rows: [{ name: 'watch, idle for 10 s', value, target: 10 }],
      },
    ];
  } finally {
    child.kill();
  }
}
