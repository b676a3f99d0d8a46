import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SESSION as SESSION_STATE } from '../../src/engine/session.js';
import { newId } from '../../src/events/ids.js';
import { acquireLock, sweepLocks } from '../../src/platform/lock.js';
import { Journal } from '../../src/store/journal.js';
import { eventsIn } from '../../src/store/segments/read.js';
import { listSegments } from '../../src/store/segments/segments.js';
import { SegmentWriter } from '../../src/store/segments/writer.js';
import { callIds, deliver, expectSound, payload, SESSION, sessionCache } from '../support/faults.js';
import { HOOK, Repo, scratch } from '../support/repo.js';

/** The name under which process `pid` on this machine would hold a lock. */
function ownerFor(pid: number) {
  const dir = scratch();
  const release = acquireLock(dir, 0);
  const [me] = readdirSync(join(dir, 'lock'));
  release();
  return me.replace(`-${process.pid}-`, `-${pid}-`);
}

const deadPid = () => spawnSync('true').pid;

function plant(dir: string, folder: string, owner: string, ageSeconds = 0) {
  mkdirSync(join(dir, folder, owner), { recursive: true });
  const time = Date.now() / 1000 - ageSeconds;
  for (const path of [join(dir, folder, owner), join(dir, folder)]) utimesSync(path, time, time);
  return dir;
}

/** With no wait allowed, so that taking a lock never comes of outlasting its holder. */
function canTake(dir: string) {
  const release = acquireLock(dir, 0);
  release?.();
  return release !== undefined;
}

describe('the lock', () => {
  it('has one holder at a time and leaves nothing behind', () => {
    const dir = scratch();
    const release = acquireLock(dir, 0);
    expect(canTake(dir)).toBe(false);
    release();
    expect(canTake(dir)).toBe(true);
    expect(readdirSync(dir)).toEqual([]);
  });

  it('is taken at once from a dead owner', () => {
    expect(canTake(plant(scratch(), 'lock', ownerFor(deadPid())))).toBe(true);
  });

  it.runIf(process.platform === 'linux')('is taken at once from a zombie', async () => {
    const parent = spawn('sh', ['-c', 'sleep 60 & echo $!; exec sleep 60']);
    onTestFinished(() => void parent.kill());
    const pid = Number(String(await once(parent.stdout, 'data')));
    await vi.waitUntil(() => readFileSync(`/proc/${parent.pid}/comm`, 'utf8') === 'sleep\n', 30_000);
    const dir = plant(scratch(), 'lock', ownerFor(pid));
    expect(canTake(dir)).toBe(false);
    process.kill(pid, 'SIGKILL');
    await vi.waitUntil(() => readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z '), 30_000);
    expect(canTake(dir)).toBe(true);
  });

  it("respects another machine's owner until the lock is old, whichever way its clock is off", () => {
    const foreign = `elsewhere-${deadPid()}-x`;
    expect(canTake(plant(scratch(), 'lock', foreign))).toBe(false);
    expect(canTake(plant(scratch(), 'lock', foreign, 60))).toBe(true);
    expect(canTake(plant(scratch(), 'lock', foreign, -3600))).toBe(true);
  });

  const canUnshare = spawnSync('unshare', ['-rpf', 'true']).status === 0;
  it.runIf(canUnshare)('is not taken from a live owner by a hook that cannot see its pid', () => {
    const repo = Repo.create();
    const { local } = repo.project;
    const release = acquireLock(local, 0);
    repo.run('unshare', ['-rpf', process.execPath, HOOK, 'claude'], payload('sandboxed'));
    expect(callIds(repo)).toEqual(['sandboxed']);
    expect(readdirSync(join(local, 'lock'))).toEqual([expect.stringContaining(`-${process.pid}-`)]);
    release();
  });

  it('is not released by an owner who lost it', () => {
    const dir = scratch();
    const lost = acquireLock(dir, 0);
    rmSync(join(dir, 'lock'), { recursive: true });
    plant(dir, 'lock', ownerFor(process.ppid));
    lost();
    expect(canTake(dir)).toBe(false);
  });

  it('is not wedged by a file in its place or inside it', () => {
    const replaced = scratch();
    writeFileSync(join(replaced, 'lock'), 'garbage');
    expect(canTake(replaced)).toBe(true);
    const littered = scratch();
    mkdirSync(join(littered, 'lock'));
    writeFileSync(join(littered, 'lock/.DS_Store'), '');
    utimesSync(join(littered, 'lock/.DS_Store'), 1, 1);
    expect(canTake(littered)).toBe(true);
  });

  it("has what dead waiters left swept at a session's start, and nothing else", () => {
    const repo = Repo.create();
    const { local } = repo.project;
    const kept = [ownerFor(process.pid), 'elsewhere-1-new'];
    for (const owner of [...kept, ownerFor(deadPid())]) plant(local, `lock.${owner}`, owner);
    plant(local, 'lock.elsewhere-1-old', 'elsewhere-1-old', 60);
    repo.quickSession().start();
    expect(
      readdirSync(local)
        .filter((name) => name.startsWith('lock'))
        .sort(),
    ).toEqual(kept.map((owner) => `lock.${owner}`).sort());
    expect(() => sweepLocks(join(local, 'absent'))).not.toThrow();
  });
});

describe('optimistic locking', () => {
  function started() {
    const repo = Repo.create();
    deliver(repo, payload('first'));
    return repo;
  }

  const stamper = { nowMs: Date.now(), idFor: () => newId(Date.now()), masking: {} };

  it.each([
    ['once when nothing moved', () => {}, [3]],
    ['once when only another session moved', (repo) => repo.hook(payload('x', { session_id: 'other' })), [3]],
    ['again when the session moved', (repo) => repo.hook(payload('x')), [3, 4]],
    ['again when a preference was set', (repo) => repo.orch('prefs', 'set', 'exploration', 'never'), [3, 3]],
  ])('decides %s', (_, meanwhile, versions) => {
    const repo = started();
    const seen: number[] = [];
    repo.store.append({ session: SESSION }, stamper, (journal) => {
      if (seen.push(journal.stateOf(SESSION_STATE).seq) === 1) meanwhile(repo);
      journal.add([{ type: 'turn.ended' }]);
    });
    expect(seen).toEqual(versions);
    expect(repo.events('turn.ended')).toMatchObject([{ seq: versions.at(-1) + 1 }]);
    expectSound(repo);
  });

  it('writes nothing for a request that is withdrawn by the time the lock is held', () => {
    const repo = started();
    const isWithdrawn = () => readdirSync(repo.project.local).includes('lock');
    repo.store.append({ session: SESSION, isWithdrawn }, stamper, (journal) => journal.add([{ type: 'turn.ended' }]));
    expect(repo.events('turn.ended')).toEqual([]);
    expectSound(repo);
  });

  it('records a payload once when it is delivered twice', () => {
    const repo = started();
    for (const hook_event_name of ['PreToolUse', 'PostToolUse', 'PreToolUse']) {
      for (const _ of [1, 2]) repo.hook(payload('twice', { hook_event_name }));
    }
    const types = repo
      .events()
      .filter((event) => event.callId === 'twice')
      .map(({ type }) => type);
    expect(types).toEqual(['tool.requested', 'tool.completed']);
  });

  it('writes a one-event segment while the lock is held, which the holder cannot hide from later hooks', () => {
    const repo = started();
    const { project } = repo;
    const release = acquireLock(project.local, 0);
    const holders = sessionCache(repo).cached(SESSION);
    expect(repo.hook(payload('locked-out'))).toMatchObject({ status: 0, stdout: '' });
    sessionCache(repo).save(holders);
    release();

    const [, own] = listSegments(project).segments;
    expect(eventsIn(join(project.trace, own))).toMatchObject([{ callId: 'locked-out' }]);
    deliver(repo, payload('next'));
    expect(callIds(repo)).toEqual(['first', 'locked-out', 'next']);
    expectSound(repo);
  });

  it('keeps the hash chain whole when a stopped holder wakes after losing the lock', () => {
    const repo = started();
    const sleeper = new SegmentWriter(repo.project, 'tree');
    deliver(repo, payload('meanwhile'));
    const journal = new Journal(sessionCache(repo).cached(SESSION), [], stamper);
    journal.add([{ type: 'turn.ended' }]);
    sleeper.append(journal.events, 'refs/heads/main');
    expect(repo.json('verify')).toMatchObject({ findings: 0, events: 5 });
  });
});
