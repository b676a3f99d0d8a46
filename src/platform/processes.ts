/** Which processes run, and which started this one. Linux has them in `/proc`, and other systems answer through `ps`. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { codeOf } from './errors.js';
import { lazy } from './lists.js';
import { machine } from './lock.js';

const PS_TIMEOUT_MS = 2000;

/** One process, told from a later one with the same id by when it started. */
export interface ProcessMark {
  machine: string;
  pid: number;
  started: string;
}

export interface Process {
  mark: ProcessMark;
  parent: number;
  program: string;
  /** It has ended, and its parent has yet to collect it. */
  isZombie: boolean;
}

/** Linux counts a start from the boot, so the same count can come again after one. */
const boot = lazy((): string => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').slice(0, 8));

type Fields = [program: string, state: string, parent: string, started: string];

function inProc(pid: number): Fields {
  const text = readFileSync(`/proc/${pid}/stat`, 'latin1');
  const end = text.lastIndexOf(')');
  const [state = '', parent = '', ...rest] = text.slice(end + 2).split(' ');
  return [text.slice(text.indexOf('(') + 1, end), state, parent, `${boot()} ${rest[17]}`];
}

function byPs(pid: number): Fields | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const columns = ['state=', 'ppid=', 'lstart=', 'comm='].flatMap((column) => ['-o', column]);
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = spawnSync('/bin/ps', [...columns, '-p', String(pid)], { env, timeout: PS_TIMEOUT_MS });
  const [, state, parent = '', started = '', program = ''] =
    /^\s*(\S+) +(\d+) +(.+? \d{4}) +(.+)/.exec(`${stdout}`) ?? [];
  return state ? [basename(program), state, parent, started] : undefined;
}

/** Undefined when there is none, or the system does not say, as on Windows. */
export function processOf(pid: number, platform: string = process.platform): Process | undefined {
  try {
    const fields = platform === 'linux' ? inProc(pid) : platform !== 'win32' && byPs(pid);
    if (!fields) return undefined;
    const [program, state, parent, started] = fields;
    const mark = { machine: machine(), pid, started };
    return { mark, parent: Number(parent), program, isZombie: /^[ZX]/.test(state) };
  } catch {
    return undefined;
  }
}

export const thisProcess = lazy((): ProcessMark | undefined => processOf(process.pid)?.mark);

export function isSameProcess(a: ProcessMark | undefined, b: ProcessMark | undefined): boolean {
  return a !== undefined && a.pid === b?.pid && a.started === b.started && a.machine === b.machine;
}

/** Whether a process here has its id, which takes one system call. It may be a later one. */
export function mayBeRunning(mark: ProcessMark): boolean {
  try {
    return mark.machine === machine() && process.kill(mark.pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Undefined where that cannot be told: for a process of another machine or container, or one that is hidden. */
export function isRunning(mark: ProcessMark): boolean | undefined {
  if (mark.machine !== machine()) return undefined;
  if (!mayBeRunning(mark)) return false;
  const found = processOf(mark.pid);
  return found && !found.isZombie && found.mark.started === mark.started;
}
