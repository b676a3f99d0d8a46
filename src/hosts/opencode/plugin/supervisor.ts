import { statSync } from 'node:fs';
import type { Payload, Reply } from '../protocol.js';
import { Child } from './child.js';
import { commandOf, replyIn } from './command.js';
import { isInstalled, type Launch, launchOf } from './launch.js';

/** After this many lost children within the window, each hook starts its own process until the window has moved on. */
const MAX_LOSSES = 3;
const WINDOW_MS = 600_000;

/** Changes when the package is upgraded in place. */
function buildOf({ child: [, cli = ''], shared }: Launch): number | undefined {
  return shared ? undefined : statSync(cli, { throwIfNoEntry: false })?.ctimeMs;
}

/** Keeps one child to answer the hooks, and has the one-shot command answer whatever that does not. */
export class Supervisor {
  private child: Child | undefined;
  private build: number | undefined;
  private lostAtMs: number[] = [];

  constructor(
    private launch: Launch,
    private readonly cwd: string,
  ) {}

  /** One payload at a time. Rejects when the one-shot command fails too. */
  async answer(payload: Payload): Promise<Reply> {
    const text = JSON.stringify(payload);
    const child = await this.readyChild().catch(() => undefined);
    const line = await child?.ask(text);
    if (line) return replyIn(line);
    if (child) await this.lose();
    const launch = await this.relocate();
    const variables = { ...launch.variables, ...(child && { ORCH_RETRY: '1' }) };
    return commandOf({ ...launch, variables }, this.cwd)(payload);
  }

  release(): void {
    this.child?.close();
    this.child = undefined;
  }

  private async readyChild(): Promise<Child | undefined> {
    if (this.child && !this.child.isAlive) await this.lose();
    if (this.build !== buildOf(this.launch)) this.release();
    if (this.child) return this.child;
    this.lostAtMs = this.lostAtMs.filter((atMs) => Date.now() - atMs < WINDOW_MS);
    // On Windows a command may run under a shell, and killing that would leave the command running.
    if (this.lostAtMs.length >= MAX_LOSSES || process.platform === 'win32') return undefined;
    const launch = await this.relocate();
    this.build = buildOf(launch);
    this.child = new Child(launch, this.cwd);
    if (!(await this.child.ready)) await this.lose();
    return this.child;
  }

  private async lose(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    this.lostAtMs.push(Date.now());
    await child?.kill();
  }

  /** Node can move in mid-session too. */
  private async relocate(): Promise<Launch> {
    const found = isInstalled(this.launch) ? this.launch : await launchOf(this.launch);
    if (!found) throw new Error('orch or Node has moved');
    this.launch = found;
    return found;
  }
}
