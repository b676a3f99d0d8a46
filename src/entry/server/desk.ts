/**
 * Where the hook client meets the server: a folder that only its owner can enter, named after the host's process.
 * A client leaves `PID.request` there and writes `ask PID` to the pipe `bell`. The server takes the request by
 * renaming it to `PID.taken`, leaves `PID.reply`, and wakes the client, which reads that and writes `done PID`.
 * A client withdraws its request by deleting it under either name. Woken with no reply, it runs Node.
 */
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  constants,
  existsSync,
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
import { isAbsolute, join } from 'node:path';
import { createInterface } from 'node:readline';
import { BUILD } from '../../platform/build.generated.js';
import { namesIn, unlessMissing } from '../../platform/files.js';

/** Its default action is none, so it cannot hurt a process that has taken over a dead client's id. */
const WAKE = 'SIGURG';

/** Gives what the client is to print. */
export type Answer = (request: Buffer, isWithdrawn: () => boolean) => string;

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

/** Throws unless `run` is this user's own folder. What a symbolic link leads to is not ours to sweep. */
function makePrivate(run: string): void {
  if (!isAbsolute(run)) throw new Error('HOME is not set');
  mkdirSync(run, { recursive: true, mode: 0o700 });
  const stats = lstatSync(run);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw new Error(`${run} is not this user's own folder`);
  chmodSync(run, 0o700);
}

export class Desk {
  /** By HOME alone, which is all that the client knows. */
  private readonly run = join(process.env.HOME ?? '', '.cache', 'orch', 'run');
  private readonly dir = join(this.run, `server-${process.pid}`);
  /** The name that this host's clients look for. */
  private readonly link = join(this.run, `${BUILD}-${process.ppid}`);
  private bell: Socket | undefined;
  private hasFolder = false;
  /** The folder of the server that had the name before. It gets the name back if it outlives this one. */
  private predecessor: string | undefined;

  constructor(
    private readonly answer: Answer,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Throws where there are no named pipes or no private folder. Node then answers every hook. */
  open(): void {
    const { run, dir } = this;
    makePrivate(run);
    sweep(run);
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { mode: 0o700 });
    this.hasFolder = true;
    writeFileSync(join(dir, 'pid'), `${process.pid}\n`);
    execFileSync('mkfifo', ['-m', '600', join(dir, 'bell')], { stdio: 'ignore' });
    // Open for writing too, so that the pipe never ends when a client closes it.
    const fd = openSync(join(dir, 'bell'), constants.O_RDWR | constants.O_NONBLOCK);
    this.bell = new Socket({ fd, writable: false });
    createInterface({ input: this.bell })
      .on('line', (line) => this.attempt(() => this.hear(line)))
      .on('error', () => this.close())
      .on('close', () => this.close());
    this.predecessor = unlessMissing(() => readlinkSync(this.link));
    this.announce();
  }

  /** Never throws. */
  close(): void {
    if (!this.hasFolder) return;
    this.hasFolder = false;
    this.bell?.destroy();
    this.attempt(() => {
      rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
      // A newer server of the same host may have taken the name.
      if (unlessMissing(() => readlinkSync(this.link)) !== this.dir) return;
      rmSync(this.link, { force: true });
      if (this.predecessor && existsSync(this.predecessor)) symlinkSync(this.predecessor, this.link);
    });
  }

  private attempt(part: () => void): void {
    try {
      part();
    } catch (error) {
      this.onError(error);
    }
  }

  private announce(): void {
    const staged = join(this.dir, 'link');
    symlinkSync(this.dir, staged);
    renameSync(staged, this.link);
  }

  private hear(line: string): void {
    const [, word, pid] = /^(ask|done) ([1-9]\d*)$/.exec(line) ?? [];
    const path = (ending: string): string => join(this.dir, `${pid}.${ending}`);
    if (word === 'ask') {
      this.attempt(() => this.serve(path));
      signal(Number(pid), WAKE);
      unlessMissing(() => unlinkSync(path('taken')));
    } else if (word === 'done') {
      unlessMissing(() => unlinkSync(path('reply')));
      sweep(this.dir);
      // A client that gave up waiting has taken the name away.
      if (!existsSync(this.link)) this.announce();
    }
  }

  private serve(path: (ending: string) => string): void {
    const request = unlessMissing(() => {
      renameSync(path('request'), path('taken'));
      return readFileSync(path('taken'));
    });
    if (!request) return;
    const isWithdrawn = (): boolean => !existsSync(path('taken'));
    const reply = this.answer(request, isWithdrawn);
    if (isWithdrawn()) return;
    writeFileSync(path('unsent'), reply, { mode: 0o600 });
    renameSync(path('unsent'), path('reply'));
  }
}
