import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Taped } from '../import/support.js';
import { EXAMPLES, exampleRepo, fakeClock, started, untilTold } from '../support/examples.js';
import { Repo, scratch } from '../support/repo.js';

/** All four examples twice over, a turn each, with pauses on both sides of the cooldown. */
function day(repo, live) {
  const pass = fakeClock('2026-03-01T10:00:00Z');
  const taped = new Taped(repo, 'session-1', live);
  taped.session.send('SessionStart');
  const examples = Object.values(EXAMPLES);
  for (const [at, example] of [...examples, ...examples].entries()) {
    taped.session.send('UserPromptSubmit', { prompt: 'go' });
    for (const call of example) {
      pass(0.1);
      call(taped.session);
    }
    taped.session.stop();
    pass(at === 5 ? 1 : 6);
  }
  return taped;
}

const essence = (made) =>
  made.map(({ callId, pattern, goal, why, estimate }) => ({ callId, pattern, goal, why, estimate }));

describe('a backtest', () => {
  it.each([{}, { preset: 'eager' }, { cooldownMinutes: 0 }])('suggests what the live hook did, with %j', (options) => {
    const repo = exampleRepo(options);
    const path = day(repo, true).save();
    const live = essence(repo.events('suggestion.made'));
    expect(live.length).toBeGreaterThan(3);
    expect(essence(repo.json('backtest', path).suggestions)).toEqual(live);
    expect(essence(repo.json('backtest').suggestions)).toEqual(live);
  });

  it("over the ledger follows people's answers as the hook did", () => {
    const pass = fakeClock();
    const repo = exampleRepo({ rules: [{ pattern: 'exploration', minCount: 7 }] });
    const { session } = new Taped(repo, 'session-1', true);
    const answers = ['No', 'Yes', 'Never'];
    for (let turn = 0; turn < 6; turn++) {
      session.send('UserPromptSubmit', { prompt: 'go' });
      const asked = untilTold(session);
      pass(0.1);
      const { context = '' } = asked ? session.ask(answers.shift()) : {};
      if (context.includes('Agent(')) session.delegate(context);
      session.stop();
      pass(6);
    }
    expect(answers).toEqual([]);
    expect(essence(repo.json('backtest').suggestions)).toEqual(essence(repo.events('suggestion.made')));
  });

  it('of a transcript cut short changes no earlier suggestion', () => {
    const repo = exampleRepo();
    const taped = day(repo, false);
    const whole = essence(repo.json('backtest', taped.save()).suggestions);
    for (const cut of [14, 15, 40, 75]) {
      const rows = taped.rows.slice(0, cut);
      const expected = whole.filter(({ callId }) => JSON.stringify(rows).includes(`"${callId}"`));
      expect(expected.length).toBeGreaterThan(0);
      expect(essence(repo.json('backtest', taped.save(undefined, rows)).suggestions)).toEqual(expected);
    }
  });

  it('counts the lookups that followed, up to the next edit', () => {
    const repo = exampleRepo();
    const taped = new Taped(repo);
    const read = () =>
      taped.session.call('Read', { file_path: 'a.py' }, () => ({ file: { content: 'x'.repeat(2800) } }));
    for (const call of [...EXAMPLES.exploration, read, read, read, EXAMPLES.refactoring[0], read]) call(taped.session);
    const { suggestions, score } = repo.json('backtest', taped.save());
    expect(suggestions).toMatchObject([{ pattern: 'exploration', followedTokens: 3000 }]);
    expect(score).toMatchObject({ calls: 12, precision: 1, withinEstimate: 1 });
  });

  it('over the ledger does not count a call that came too soon after a result to be in a new reply', () => {
    const pass = fakeClock();
    const repo = exampleRepo();
    const session = started(repo);
    untilTold(session);
    for (const seconds of [0.1, 1.4, 1.6, 0.1]) {
      pass(seconds / 60);
      session.call('Read', { file_path: 'a.py' }, () => ({ file: { content: 'x'.repeat(2800) } }));
    }
    expect(repo.json('backtest').suggestions).toMatchObject([{ followedTokens: 2000 }]);
  });

  it('writes nothing, works with suggestions off, and needs no project for transcripts', () => {
    const repo = exampleRepo({ mode: 'off' });
    const path = day(repo, true).save();
    repo.configure({ middleware: { delegation: { enabled: false } } });
    const files = () =>
      readdirSync(repo.root, { recursive: true }).map((name) => [name, statSync(join(repo.root, name)).mtimeMs]);
    const before = files();
    const { suggestions } = repo.json('backtest');
    expect(suggestions.length).toBeGreaterThan(3);
    expect(repo.orch('backtest', path, '--list').stdout).toContain('Explore the auth module');
    expect(files()).toEqual(before);
    expect(essence(new Repo(scratch()).json('backtest', path).suggestions)).toEqual(essence(suggestions));
  });

  it('sets other settings side by side, and refuses one that it does not know', () => {
    const repo = exampleRepo();
    const path = day(repo, false).save();
    repo.write('try.json', JSON.stringify({ middleware: { delegation: { rules: [] } } }));
    const specs = ['preset=eager,cooldownMinutes=0', 'cooldownMinutes=600', 'try.json'];
    const { score, compared } = repo.json('backtest', path, ...specs.flatMap((spec) => ['--compare', spec]));
    expect(compared[0].suggestions).toBeGreaterThan(score.suggestions);
    expect(compared.slice(1).map(({ suggestions }) => suggestions)).toEqual([1, 0]);
    expect(repo.orch('backtest', path, '--with', 'pace=fast')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('pace'),
    });
  });
});
