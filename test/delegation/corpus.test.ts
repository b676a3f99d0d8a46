import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';

/** Public sessions and an independent scorer. They are not part of the repository. */
const CORPUS = process.env.ORCH_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));
const SESSIONS = `${CORPUS}/claude`;

function scored(repo: Repo, suggestions: string) {
  return JSON.parse(repo.run(process.execPath, [`${CORPUS}/score.mjs`, SESSIONS], suggestions).stdout);
}

describe.skipIf(!existsSync(SESSIONS))('on public sessions', { timeout: 240_000 }, () => {
  it('the shipped score meets its targets, and the backtest agrees with the scorer', () => {
    const repo = Repo.create();
    const { stdout } = repo.orch('backtest', SESSIONS, '--json');
    const [score, own] = [scored(repo, stdout), JSON.parse(stdout).score];
    const { exploration } = score.patterns;
    expect(score.unknownCallIds).toBe(0);
    expect(score.per100Calls).toBeGreaterThanOrEqual(1.8);
    expect(score.per100Calls).toBeLessThanOrEqual(2.6);
    expect(exploration.suggestions).toBeGreaterThanOrEqual(own.suggestions / 2);
    expect(score.precision).toBeGreaterThanOrEqual(0.68);
    expect(exploration.precision).toBeGreaterThanOrEqual(0.6);
    expect(score.lookupTokensCovered).toBeGreaterThanOrEqual(0.28);
    expect(score.withinEstimate).toBeGreaterThanOrEqual(0.4);
    expect(score.withinEstimate).toBeLessThanOrEqual(0.65);
    for (const figure of ['precision', 'lookupTokensCovered', 'withinEstimate']) {
      expect(Math.abs(own[figure] - score[figure]), figure).toBeLessThanOrEqual(0.01);
    }
  });

  it('a backtest over the imported ledger, which does not say where a reply ends, comes close too', () => {
    const repo = Repo.create();
    repo.orch('import', SESSIONS);
    const { stdout } = repo.orch('backtest', '--json');
    expect(Math.abs(JSON.parse(stdout).score.precision - scored(repo, stdout).precision)).toBeLessThanOrEqual(0.02);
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
