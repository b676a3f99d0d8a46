import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';

/** Public sessions and an independent scorer. They are not part of the repository. */
const CORPUS = process.env.ORCH_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));
const SESSIONS = `${CORPUS}/claude`;

describe.skipIf(!existsSync(SESSIONS))('on public sessions', { timeout: 240_000 }, () => {
  it('the default settings meet their targets', () => {
    const repo = Repo.create();
    const scored = repo.run(
      process.execPath,
      [`${CORPUS}/score.mjs`, SESSIONS],
      repo.orch('backtest', SESSIONS, '--json').stdout,
    );
    const score = JSON.parse(scored.stdout);
    expect(score.unknownCallIds).toBe(0);
    expect(score.per100Calls).toBeLessThanOrEqual(2.5);
    expect(score.precision).toBeGreaterThanOrEqual(0.62);
    expect(score.patterns.exploration.precision).toBeGreaterThanOrEqual(0.52);
    expect(score.lookupTokensCovered).toBeGreaterThanOrEqual(0.22);
    expect(score.withinEstimate).toBeGreaterThanOrEqual(0.45);
    expect(score.withinEstimate).toBeLessThanOrEqual(0.6);
  });

  it("every tool call is imported once, subagents' included, and no home folder with it", async () => {
    const { callsOf, transcriptsIn } = await import(`${CORPUS}/hindsight.mjs`);
    const repo = Repo.create();
    repo.orch('import', SESSIONS);
    const events = repo.events();
    const calls = events.filter(({ type }) => type === 'tool.requested');
    const expected = transcriptsIn(SESSIONS)
      .flatMap(callsOf)
      .map(({ id }) => id);
    expect(calls.flatMap(({ agent, callId }) => (agent ? [] : [callId])).sort()).toEqual(expected.sort());
    expect(calls.length).toBeGreaterThan(expected.length);
    expect(JSON.stringify(events).match(/.{40}\/(Users|home)\/dev\b.{20}/g)).toBeNull();
  });
});
