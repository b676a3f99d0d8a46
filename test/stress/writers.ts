import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'tsup';
import { verify } from '../../src/store/verify.js';
import { callIds } from '../support/faults.js';
import type { Repo } from '../support/repo.js';

/** Bundled, so that hundreds of writers start without a TypeScript loader each. */
async function bundleWriter(outDir: string) {
  await build({
    config: false,
    entry: { writer: fileURLToPath(new URL('./writer.ts', import.meta.url)) },
    outDir,
    format: 'cjs',
    outExtension: () => ({ js: '.cjs' }),
    noExternal: [/^(?!node:)/],
    silent: true,
    esbuildOptions(options) {
      options.mainFields = ['module', 'main'];
    },
  });
  return join(outDir, 'writer.cjs');
}

/** Processes that append until they are killed. Each two share a session, so that versions conflict. */
export class Writers {
  readonly acknowledged: string[] = [];
  readonly faults: string[] = [];
  private readonly children: ChildProcess[] = [];
  private readonly closed: Promise<unknown>[] = [];

  static async start(repo: Repo, count: number, pauseMs: number) {
    return new Writers(repo, await bundleWriter(repo.home), count, pauseMs);
  }

  private constructor(
    private readonly repo: Repo,
    private readonly program: string,
    count: number,
    private readonly pauseMs: number,
  ) {
    for (let slot = 0; slot < count; slot++) this.restart(slot);
  }

  /** SIGKILLs the writer in `slot`, wherever it has got to, and starts another. */
  restart(slot: number) {
    this.children[slot]?.kill('SIGKILL');
    const args = [this.program, `w${this.closed.length}`, `session-${slot >> 1}`, String(this.pauseMs)];
    const { root: cwd, env } = this.repo;
    const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    createInterface(child.stdout).on('line', (line) => (line[0] === '!' ? this.faults : this.acknowledged).push(line));
    child.on('exit', (code) => code !== null && this.faults.push(`a writer exited ${code}`));
    this.children[slot] = child;
    this.closed.push(once(child, 'close'));
  }

  async reach(appends: number) {
    while (this.acknowledged.length < appends && this.faults.length === 0) await delay(2);
  }

  async stop() {
    for (const child of this.children) child.kill('SIGKILL');
    await Promise.all(this.closed);
  }

  /** Compares the ledger with what the writers were told. */
  audit() {
    const ids = callIds(this.repo);
    const held = new Set(ids);
    return {
      acknowledged: this.acknowledged.length,
      lost: this.acknowledged.filter((id) => !held.has(id)).length,
      doubled: ids.length - held.size,
      findings: verify(this.repo.project).problems.count.finding,
      faults: [...new Set(this.faults)],
    };
  }
}
