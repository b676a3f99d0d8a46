import {
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { lockSync } from 'proper-lockfile';
import { codeOf } from './errors.js';
import { inFolder, namesIn, sleep, statOf, unlessMissing } from './files.js';
import { fnv } from './fnv.js';
import { lazy } from './lists.js';

/** A holder that cannot be shown to be dead (stopped, or on another machine) loses the lock after this long. */
const STALE_MS = 10_000;
const LOCK_NAME = 'lock';

/** Set in a process that locks all day: the name that it holds every lock under. */
let lastingName: string | undefined;

/** A sandbox or container may share the host's name but not its pids, so its live holders would look dead. */
export const machine = lazy((): string => {
  try {
    return fnv(hostname() + readlinkSync('/proc/self/ns/pid')).toString(16);
  } catch {
    return fnv(hostname()).toString(16);
  }
});

const newOwner = (): string => `${machine()}-${process.pid}-${Math.random().toString(36).slice(2)}`;

/**
 * Has this process put a lock's folder aside on release, and use it again. Removing a folder can wait for the disk,
 * which took a third of a served hook's time. `sweepLocks` removes what is left aside.
 */
export function reuseLockFolders(): void {
  lastingName ??= newOwner();
}

/** Has a folder ready that holds its owner's name, with the time of now. */
function stage(staged: string, owner: string): void {
  const [entry, now] = [join(staged, owner), new Date()];
  // One level at a time, since a recursive call hides why it failed.
  for (const dir of [staged, entry]) if (!statOf(dir)) inFolder(dir, () => mkdirSync(dir));
  if (owner === lastingName) unlessMissing(() => utimesSync(entry, now, now));
}

/** An owner is `<machine>-<pid>-<random>`. */
function isDead(owner: string): boolean {
  const [host, pid] = owner.split('-');
  if (host !== machine()) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) !== 'EPERM';
  }
  // A killed process still answers until its parent collects it.
  try {
    return /\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

/** A time far ahead counts as old too: the clock may have been set back, or be another machine's. */
function isAbandoned(path: string, owner: string): boolean {
  return isDead(owner) || Math.abs(Date.now() - (statOf(path)?.mtimeMs ?? 0)) > STALE_MS;
}

/**
 * The file system that proper-lockfile works through. On its own it never asks who holds a lock: a killed holder
 * stalls everyone for seconds, and two waiters can both break the same lock. Here a lock is a folder that arrives
 * by rename with its owner's name already inside, and only that name's removal lets the folder go.
 */
function ownerAwareFs(me: string): object {
  let holder: string | undefined;
  let sinceMs = 0;
  return {
    mkdirSync(lock: string): void {
      const staged = `${lock}.${me}`;
      stage(staged, me);
      try {
        renameSync(staged, lock);
        // A sweep may have emptied the folder on its way here.
        statSync(join(lock, me));
        [holder, sinceMs] = [me, Date.now()];
      } catch (error) {
        rmSync(staged, { recursive: true, force: true });
        const isFile = codeOf(error) === 'ENOTDIR';
        if (isFile) unlessMissing(() => unlinkSync(lock));
        // Windows refuses any rename on to a folder with EPERM.
        const taken = isFile || ['ENOTEMPTY', 'EPERM', 'ENOENT'].includes(codeOf(error) ?? '');
        throw taken ? Object.assign(new Error('held'), { code: 'EEXIST' }) : error;
      }
    },
    statSync(lock: string): { mtime: Date } {
      if (holder === me) return { mtime: new Date() };
      [holder] = namesIn(lock);
      return { mtime: holder === undefined || isAbandoned(join(lock, holder), holder) ? new Date(0) : new Date() };
    },
    rmdirSync(lock: string): void {
      const entry = holder && join(lock, holder);
      // Nobody breaks the lock of a live owner this soon, so the folder is still ours to move.
      if (
        holder === me &&
        me === lastingName &&
        entry &&
        Math.abs(Date.now() - sinceMs) < STALE_MS / 2 &&
        statOf(entry)
      ) {
        renameSync(lock, `${lock}.${me}`);
        return;
      }
      // Anything but our own entry may be a file that some other program left.
      if (entry && holder !== me) rmSync(entry, { recursive: true, force: true });
      else if (entry) unlessMissing(() => rmdirSync(entry));
      holder = undefined;
      try {
        rmdirSync(lock);
      } catch (error) {
        // Not empty: someone else has taken it meanwhile.
        if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
      }
    },
    utimesSync(): void {},
  };
}

/** Takes the lock in `dir` and gives its release, or undefined when `waitMs` passes first. */
export function acquireLock(dir: string, waitMs: number): (() => void) | undefined {
  const lock = join(dir, LOCK_NAME);
  const fs = ownerAwareFs(lastingName ?? newOwner());
  const start = process.uptime();
  for (;;) {
    try {
      return lockSync(lock, { lockfilePath: lock, realpath: false, stale: STALE_MS, fs });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
    }
    if ((process.uptime() - start) * 1000 >= waitMs) return undefined;
    sleep(1 + Math.random() * 5);
  }
}

/** Removes the folders that processes killed while reaching for the lock left behind. */
export function sweepLocks(dir: string): void {
  for (const name of namesIn(dir)) {
    const staged = name.startsWith(`${LOCK_NAME}.`) && isAbandoned(join(dir, name), name.slice(LOCK_NAME.length + 1));
    if (staged) rmSync(join(dir, name), { recursive: true, force: true });
  }
}
