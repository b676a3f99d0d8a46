import { describe, expect, it } from 'vitest';
import { EXAMPLES, exampleRepo, fakeClock, started, story, untilTold } from '../support/examples.js';

describe('with default settings', () => {
  it.each([
    ['exploration', 'auth/routes.py', 'Explore'],
    ['implementation', 'src/billing/cart.ts', 'general-purpose'],
    ['debugging', 'src/shop/cart.ts', 'general-purpose'],
    ['refactoring', 'src/shop/order.ts', 'general-purpose'],
  ] as const)('the %s example gives one suggestion, and Yes its subagent call', (pattern, file, subagent) => {
    const repo = exampleRepo();
    const session = started(repo);
    const replies = EXAMPLES[pattern].map((call) => call(session));
    expect(repo.events('suggestion.made')).toMatchObject([
      { pattern, action: 'ask', files: expect.arrayContaining([file]) },
    ]);
    expect(replies.filter(({ context }) => context.includes('AskUserQuestion('))).toHaveLength(1);
    expect(replies.filter(({ decision }) => decision)).toEqual([]);
    const { context } = session.ask('Yes');
    expect(context).toContain(`"subagent_type":"${subagent}"`);
    expect(context).toContain(file);
  });

  it.each(["sed -i 's/getUser/fetchUser/g'", "perl -pi -e 's|\\bgetUser\\b|fetchUser|g'"])(
    'a rename made with %s is refactoring too',
    (rename) => {
      const repo = exampleRepo();
      const session = started(repo);
      for (const name of 'abcde') {
        repo.write(`lib/${name}.ts`, 'getUser();\n');
        session.shell(`${rename} lib/${name}.ts`);
      }
      expect(repo.events('suggestion.made')).toMatchObject([{ pattern: 'refactoring' }]);
    },
  );

  it('ordinary short work gives none', () => {
    const session = started(exampleRepo());
    const work = [...EXAMPLES.exploration.slice(0, 3), ...EXAMPLES.refactoring.slice(0, 2)];
    expect(untilTold(session, work)).toBeUndefined();
  });

  it("a subagent gets none, and its calls do not count as the main agent's", () => {
    const session = started(exampleRepo());
    for (const [name, example] of Object.entries(EXAMPLES)) {
      expect(untilTold(session.subagent(name), example)).toBeUndefined();
    }
    expect(session.read('auth/routes.py').context).toBe('');
  });

  it('two sessions do not add up', () => {
    const repo = exampleRepo();
    for (const id of ['one', 'two']) {
      expect(untilTold(started(repo, id), EXAMPLES.exploration.slice(0, 4))).toBeUndefined();
    }
  });
});

describe('one parallel batch of reads and then writes', () => {
  function batch(repo, size) {
    const session = started(repo);
    const calls = Array.from({ length: size }, (_, n) => ({
      tool_name: n < size - 5 ? 'Read' : 'Write',
      tool_input: { file_path: repo.path(`auth/file${n}.py`) },
      tool_use_id: `call-${n}`,
    }));
    const replies = calls.map((call) => session.send('PreToolUse', call));
    for (const call of calls) replies.push(session.send('PostToolUse', { ...call, tool_response: {} }));
    replies.push(session.send('PostToolBatch', { tool_calls: calls }));
    return { session, replies };
  }

  it('gives one suggestion even with no cooldown, which can still be answered', () => {
    const repo = exampleRepo({ cooldownMinutes: 0 });
    const { session, replies } = batch(repo, 25);
    expect(replies.filter(({ context }) => context)).toHaveLength(1);
    expect(session.ask('Yes').context).toContain('Agent(');
    expect(story(repo)).toEqual(['suggestion.made', 'suggestion.answered', 'delegation.requested']);
  });

  it('is neither held nor counted as ignoring Always, since the model has not yet seen the call', () => {
    const repo = exampleRepo();
    repo.orch('prefs', 'set', 'exploration', 'always');
    const { replies } = batch(repo, 25);
    expect(replies.filter(({ decision }) => decision)).toEqual([]);
    expect(story(repo)).toEqual(['suggestion.made', 'delegation.requested']);
  });
});

describe('the cooldown', () => {
  it.each([
    { options: undefined, quiet: 4.9, more: 0.2 },
    { options: { cooldownMinutes: 30 }, quiet: 29, more: 2 },
  ])('is still running after $quiet minutes, and then ends', ({ options, quiet, more }) => {
    const pass = fakeClock();
    const session = started(exampleRepo(options));
    session.delegate(untilTold(session) ? session.ask('Yes').context : '');
    const nextTurn = (minutes) => {
      session.stop();
      pass(minutes);
      session.send('UserPromptSubmit', { prompt: 'more' });
      return untilTold(session);
    };
    expect(nextTurn(quiet)).toBeUndefined();
    expect(nextTurn(more)?.context).toContain('AskUserQuestion(');
  });

  it('does not bring a refused suggestion back within the same stretch of work', () => {
    const pass = fakeClock();
    const session = started(exampleRepo());
    expect(untilTold(session)).toBeDefined();
    session.ask('No');
    pass(120);
    expect(untilTold(session)).toBeUndefined();
  });
});

describe('modes', () => {
  it('advise gives the model the call, and neither asks nor holds anything', () => {
    const session = started(exampleRepo({ mode: 'advise' }));
    const told = untilTold(session);
    expect(told).toEqual({ context: expect.stringContaining('Agent('), notice: '' });
    expect(told?.context).not.toContain('AskUserQuestion');
    expect(untilTold(session)).toBeUndefined();
  });

  it.each([{ mode: 'off' }, { enabled: false }])('%j says nothing even under Always, and still records', (options) => {
    const repo = exampleRepo(options);
    repo.orch('prefs', 'set', 'exploration', 'always');
    expect(untilTold(started(repo))).toBeUndefined();
    expect(repo.events('tool.completed')).toHaveLength(7);
  });

  it.each([{ CI: 'true' }, { CLAUDE_CODE_SESSION_ATTENDED: '0' }, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }])(
    'an unattended run (%j) is advised and never asked',
    (env) => {
      const repo = exampleRepo();
      Object.assign(repo.env, env);
      expect(untilTold(started(repo))?.context).not.toContain('AskUserQuestion');
      expect(repo.events('suggestion.made')).toMatchObject([{ action: 'advise' }]);
    },
  );
});
