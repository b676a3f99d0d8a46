import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { isObject, type JsonObject, parseOrUndefined } from '../../../platform/json.js';
import type { Launch } from './launch.js';

/** For the start, and for each reply. */
const ANSWER_MS = 5000;
/** A killed process that is stuck in a system call may never be seen to end. */
const END_MS = 1000;

/** One process of `orch hook HOST --lines`, which is asked one thing at a time. It never holds the client open. */
export class Child {
  /** Settles as false for a command that is missing, stuck, or too old to know the flag. */
  readonly ready: Promise<boolean>;
  isAlive = true;
  private readonly process: ChildProcessByStdio<Writable, Readable, null>;
  private readonly exited: Promise<void>;
  private unread = '';
  private waiter: ((line?: JsonObject) => void) | undefined;

  constructor({ child: [program = '', ...args], variables }: Launch, cwd: string) {
    const env = { ...process.env, ...variables };
    this.process = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.exited = new Promise((resolve) => this.process.on('exit', () => resolve()).on('error', () => resolve()));
    void this.exited.then(() => this.abandon());
    const { stdin, stdout } = this.process;
    stdout.setEncoding('utf8').on('data', (text: string) => this.read(text));
    for (const stream of [stdin, stdout]) stream.on('error', () => this.abandon());
    for (const handle of [this.process, stdin, stdout]) (handle as { unref?(): void }).unref?.();
    this.ready = this.nextLine().then((line) => line?.ready === true);
  }

  /** Undefined when no answer came. The payload may be on record all the same. */
  ask(text: string): Promise<JsonObject | undefined> {
    const line = this.nextLine();
    this.process.stdin.write(`${text}\n`);
    return line;
  }

  /** Lets it finish its work and end. */
  close(): void {
    this.isAlive = false;
    this.process.stdin.end();
  }

  /** Resolves once it can write no more, so that another process may take over its payload and its lock. */
  kill(): Promise<void> {
    this.abandon();
    this.process.kill('SIGKILL');
    this.process.stdin.destroy();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, END_MS);
      void this.exited.then(() => clearTimeout(timer)).then(resolve);
    });
  }

  private nextLine(): Promise<JsonObject | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.abandon(), this.isAlive ? ANSWER_MS : 0);
      this.waiter = (line): void => {
        clearTimeout(timer);
        this.waiter = undefined;
        resolve(line);
      };
    });
  }

  /** Anything but the one line that is due ends the talk: taken for a reply, it would let a denied call through. */
  private read(text: string): void {
    this.unread += text;
    if (!text.includes('\n')) return;
    const line = parseOrUndefined(this.unread);
    this.unread = '';
    if (this.waiter && isObject(line)) this.waiter(line);
    else this.abandon();
  }

  private abandon(): void {
    this.isAlive = false;
    this.waiter?.();
  }
}
