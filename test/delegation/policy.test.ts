import { describe, expect, it } from 'vitest';
import { subjectOf } from '../../src/features/delegation/goal.js';
import { TYPICAL } from '../../src/features/delegation/tuned.js';
import { EXAMPLES, exampleRepo, fakeClock, started, untilTold } from '../support/examples.js';

const DAY = 24 * 60;
const read = (file, chars) => (session) =>
  session.call('Read', { file_path: file }, () => ({ file: { content: 'x'.repeat(chars) } }));
const reads = (count, chars) => Array.from({ length: count }, (_, at) => read(`lib/parser/part${at}.ts`, chars));
const callsUntilTold = (session, calls) => calls.findIndex((call) => call(session).context) + 1;

describe('the rules', () => {
  it('speak on the seventh call of the auth example, and ? and status say why', () => {
    const repo = exampleRepo();
    const session = started(repo);
    expect(callsUntilTold(session, EXAMPLES.exploration.slice(0, 6))).toBe(0);
    expect(repo.json('status').why).toContain('6 lookups with no edit between (at least 7)');
    expect(EXAMPLES.exploration[6](session).context).toContain('the last 7 calls were lookups');
    expect(repo.events('suggestion.made')).toMatchObject([{ confidence: 0.9, goal: 'the auth module' }]);
    expect(session.ask('?').context).toContain('7 lookups with no edit between (at least 7)');
    expect(repo.orch('status').stdout).toMatch(/silent: the cooldown has 5 minutes[\s\S]*7 lookups with no edit/);
  });

  it('speak on the fifth lookup early in a session, and later only after much that is new', () => {
    const repo = exampleRepo({ cooldownMinutes: 0 });
    expect(callsUntilTold(started(repo, 'early'), reads(9, 1000))).toBe(5);
    for (const [chars, expected] of [
      [1000, 0],
      [9000, 5],
    ]) {
      const session = started(repo, `late-${chars}`);
      for (const round of [0, 1, 2, 3]) session.edit('src/shop/cart.ts', `(${round})`, `(${round + 1})`);
      expect(callsUntilTold(session, reads(9, chars))).toBe(expected);
    }
  });

  it('can be replaced in the registry', () => {
    const repo = exampleRepo({ rules: [{ pattern: 'refactoring', minFiles: 4 }] });
    const session = started(repo);
    expect(untilTold(session)).toBeUndefined();
    expect(repo.json('status').why).toContain('no rule for exploration');
    expect(callsUntilTold(session, EXAMPLES.refactoring)).toBe(4);
  });

  it('give way to the bare patterns and the cooldown under the eager preset', () => {
    const pass = fakeClock();
    const session = started(exampleRepo({ preset: 'eager' }));
    expect(callsUntilTold(session, EXAMPLES.exploration)).toBe(5);
    session.ask('No');
    expect(untilTold(session)).toBeUndefined();
    pass(5.1);
    expect(callsUntilTold(session, EXAMPLES.exploration)).toBe(1);
  });
});

describe('restraint', () => {
  /** Each call plays the auth example in a new session, and tells whether `orch` spoke. */
  function visits(options?) {
    const pass = fakeClock();
    const repo = exampleRepo(options);
    let count = 0;
    const visit = (answer?, example = EXAMPLES.exploration) => {
      pass(1);
      const session = started(repo, `session-${count++}`);
      const told = untilTold(session, example);
      if (told && answer) session.ask(answer);
      session.send('SessionEnd');
      return told !== undefined;
    };
    return { repo, pass, visit };
  }

  it('doubles the cooldown after a No', () => {
    const pass = fakeClock();
    const session = started(exampleRepo());
    untilTold(session);
    session.ask('No');
    pass(9);
    expect(untilTold(session, EXAMPLES.implementation)).toBeUndefined();
    pass(1.1);
    expect(untilTold(session, EXAMPLES.refactoring)).toBeDefined();
  });

  it('rests one pattern for a day after three refusals, and for two after the next', () => {
    const { repo, pass, visit } = visits();
    expect(['No', 'No', 'No', 'No'].map((answer) => visit(answer))).toEqual([true, true, true, false]);
    expect(repo.json('status').why).toContain('refused or ignored 3 times in a row');
    expect(visit(undefined, EXAMPLES.implementation)).toBe(true);
    pass(DAY);
    expect(visit('No')).toBe(true);
    pass(DAY);
    expect(visit()).toBe(false);
    pass(DAY);
    expect(visit()).toBe(true);
  });

  it('counts an ignored suggestion as half a refusal', () => {
    const { visit } = visits();
    expect(Array.from({ length: 7 }, () => visit())).toEqual([true, true, true, true, true, true, false]);
  });

  it('starts afresh after a Yes', () => {
    const { visit } = visits();
    expect(['No', 'No', 'Yes', 'No', 'No', 'No'].map((answer) => visit(answer))).not.toContain(false);
  });

  it.each(['Always', 'the registry'])('gives way to %s', (what) => {
    const { repo, visit } = visits(what === 'Always' ? undefined : { restAfterRefusals: 0 });
    for (let round = 0; round < 3; round++) visit('No');
    if (what === 'Always') repo.orch('prefs', 'set', 'exploration', 'always');
    expect(visit()).toBe(true);
  });
});

it("an estimate starts from the public figures and moves towards the project's own", () => {
  const repo = exampleRepo();
  for (let count = 0; count < 6; count++) {
    const session = started(repo, `session-${count}`);
    for (const call of reads(6, 280_000)) call(session);
    session.stop();
  }
  const estimates = repo.events('suggestion.made').map(({ estimate }) => estimate);
  expect(estimates[0]).toEqual(TYPICAL.exploration);
  // Five moments, each followed by 100,000 tokens, weigh a fifth.
  expect(estimates[5].high).toBe(Math.round((0.8 * TYPICAL.exploration.high + 20_000) / 1000) * 1000);
});

it('a prompt carries the files, the failing check, the intent, and how to report', () => {
  const repo = exampleRepo();
  repo.orch('intent', 'add', 'SHOP-1', '--name', 'Tax', '--scope', 'src/**');
  const session = started(repo);
  session.select('SHOP-1');
  untilTold(session, EXAMPLES.debugging);
  const { context } = session.ask('Yes');
  for (const part of ['src/shop/cart.ts', 'npm test', 'adds tax', 'SHOP-1', 'path:line', 'record_lesson']) {
    expect(context).toContain(part);
  }
});

it.each([
  [['cmd/shop/cli/git.go', 'cmd/shop/cli'], [], 'the cli module'],
  [['.planning', 'notes'], ['AES.?CTR|stream.*encrypt', '\\bencrypt\\('], 'the code around "encrypt"'],
  [['cmd/main.go'], ['^func |^// '], 'cmd/main.go'],
  [['a/one.ts', 'b/two.ts', 'c/three.ts'], [], 'one.ts, two.ts and 1 more'],
  [['.github/a.yml', '.github/b.yml'], [], 'the .github folder'],
  [[], [], 'this repository'],
])('the goal for %j and the searches %j is %s', (files, queries, goal) => {
  expect(subjectOf(files, queries)).toBe(goal);
});
