/**
 * Where the hook client meets the server: a folder that only its owner can enter, named after the host's process.
 * A client leaves `PID.request` there and writes `ask PID` to the pipe `bell`. The server takes the request by
 * deleting it, leaves `PID.reply`, and wakes the client, which reads that and writes `done PID`.
 */
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { BUILD } from '../../platform/build.generated.js';
import { namesIn, statOf, unlessMissing } from '../../platform/files.js';

/** Its default action is none, so it cannot hurt a process that has taken over a dead client's id. */
const WAKE = 'SIGURG';

/** Gives what the client is to print. */
export type Answer = (request: Buffer) => string;

function signal(pid: number, name: typeof WAKE | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Removes each entry whose name holds the id of a process that has ended. A request among them holds a payload. */
function sweep(dir: string): void {
  for (const name of namesIn(dir)) {
    const pid = /(?:^|-)(\d+)(?:\.\w+)?$/.exec(name)?.[1];
    if (pid && !signal(Number(pid), 0)) rmSync(join(dir, name), { recursive: true, force: true });
  }
}

export class Desk {
  private readonly run = join(homedir(), '.cache', 'orch', 'run');
  private readonly dir = join(this.run, `server-${process.pid}`);
  /** The name that this host's clients look for. */
  private readonly link = join(this.run, `${BUILD}-${process.ppid}`);
  private bell: Socket | undefined;

  constructor(
    private readonly answer: Answer,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Throws where there are no named pipes or no private folder. Node then answers every hook. */
  open(): void {
    const { run, dir } = this;
    mkdirSync(run, { recursive: true, mode: 0o700 });
    if (lstatSync(run).uid !== process.getuid?.()) throw new Error(`${run} belongs to another user`);
    chmodSync(run, 0o700);
    sweep(run);
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { mode: 0o700 });
    writeFileSync(join(dir, 'pid'), `${process.pid}\n`);
    execFileSync('mkfifo', ['-m', '600', join(dir, 'bell')], { stdio: 'ignore' });
    // Open for writing too, so that the pipe never ends when a client closes it.
    const fd = openSync(join(dir, 'bell'), constants.O_RDWR | constants.O_NONBLOCK);
    this.bell = new Socket({ fd, writable: false }).on('error', () => this.close());
    createInterface({ input: this.bell }).on('line', (line) => this.hear(line));
    this.announce();
  }

  close(): void {
    this.bell?.destroy();
    // A newer server of the same host may have taken the name.
    if (unlessMissing(() => readlinkSync(this.link)) === this.dir) rmSync(this.link, { force: true });
    rmSync(this.dir, { recursive: true, force: true });
  }

  private announce(): void {
    const staged = join(this.dir, 'link');
    symlinkSync(this.dir, staged);
    renameSync(staged, this.link);
  }

  private hear(line: string): void {
    const [, word, pid] = /^(ask|done) ([1-9]\d*)$/.exec(line) ?? [];
    const path = (ending: string): string => join(this.dir, `${pid}.${ending}`);
    try {
      if (word === 'done') {
        rmSync(path('reply'), { force: true });
        sweep(this.dir);
      } else if (word === 'ask') this.serve(Number(pid), path);
    } catch (error) {
      this.onError(error);
    }
  }

  private serve(pid: number, path: (ending: string) => string): void {
    const request = unlessMissing(() => {
      const bytes = readFileSync(path('request'));
      unlinkSync(path('request'));
      return bytes;
    });
    if (request) {
      writeFileSync(path('unsent'), this.answer(request), { mode: 0o600 });
      renameSync(path('unsent'), path('reply'));
      signal(pid, WAKE);
    }
    // A client that gave up waiting has taken the name away.
    if (!statOf(this.link)) this.announce();
  }
}
