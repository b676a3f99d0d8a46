import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { gitUnderWriters, waitAfterKilledHolder, writersUnderKills } from './scenarios.js';
import { servedUnderKills } from './served.js';

const WHOLE = { lost: 0, doubled: 0, findings: 0, faults: [] };

describe('parallel writers', () => {
  it('never make a git command fail', async () => {
    const result = await gitUnderWriters(Repo.create(), 40);
    expect(result).toMatchObject({ ...WHOLE, failures: [] });
    expect(result.acknowledged).toBeGreaterThan(20);
  });

  it('lose and double no acknowledged event when they are killed at random', async () => {
    const result = await writersUnderKills(Repo.create(), 8, 300);
    expect(result).toMatchObject(WHOLE);
    expect(result.acknowledged).toBeGreaterThanOrEqual(300);
  });

  it('get the lock that a killed hook was holding', () => {
    expect(Number.isFinite(waitAfterKilledHolder(Repo.create(), 'killed'))).toBe(true);
  });
});

describe('served hooks', () => {
  it('lose, double and hang no call when server and clients are killed at random', async () => {
    const result = await servedUnderKills(Repo.create(), 2, 60);
    expect(result).toMatchObject({ ...WHOLE, hung: 0 });
    expect(result.acknowledged).toBeGreaterThanOrEqual(120 - result.clientKills);
  });
});
