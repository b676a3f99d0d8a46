import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { acquireLock, reuseLockFolders, sweepLocks } from '../../src/platform/lock.js';
import { scratch } from '../support/repo.js';

describe('a process that reuses its lock folders', () => {
  beforeAll(reuseLockFolders);

  /** A folder in which the lock has been taken and released, and the path of the name that was left aside. */
  function used() {
    const dir = scratch();
    acquireLock(dir, 0)();
    const [aside, ...more] = readdirSync(dir);
    expect([aside, more]).toEqual([expect.stringMatching(/^lock\./), []]);
    return { dir, name: join(dir, aside, aside.slice('lock.'.length)) };
  }

  it('holds the lock as firmly after a long rest', () => {
    const { dir, name } = used();
    utimesSync(name, 1, 1);
    const release = acquireLock(dir, 0);
    expect(readdirSync(dir)).toEqual(['lock']);
    expect(acquireLock(dir, 0)).toBeUndefined();
    release();
  });

  it('takes the lock after a sweep has removed its folder, or only the name in it', () => {
    const { dir, name } = used();
    utimesSync(join(name, '..'), 1, 1);
    sweepLocks(dir);
    expect(readdirSync(dir)).toEqual([]);
    acquireLock(dir, 0)();
    rmSync(name, { recursive: true });
    acquireLock(dir, 0);
    expect(readdirSync(join(dir, 'lock'))).toHaveLength(1);
  });
});
