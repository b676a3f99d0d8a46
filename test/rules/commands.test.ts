import { describe, expect, it } from 'vitest';
import { frozenProject } from '../promises/support.js';
import { Repo } from '../support/repo.js';
import { RULES, ruled } from './support.js';

describe('orch rules add and remove', () => {
  it('say how often the rule would have fired, and put it in force', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    for (const line of ['npm i', 'echo npm', 'cd a && npm t']) session.shell(line);
    const { stdout } = repo.orch('rules', 'add', '--run', 'npm', '--say', 'No: "bun", #1');
    expect(stdout).toContain('would have fired 2 times in 1 session');
    expect(session.shell('npm i').reason).toContain('No: "bun", #1');
    expect(repo.orch('rules', 'remove', 'NO-NPM').status).toBe(0);
    expect(session.shell('npm i').decision).toBeUndefined();
  });

  it.each([
    '# Ours\nrules:\n  # Why\n  - id: a # first\n    run: [x,\n      y]\n\n# The end\n',
    '\ufeffrules:\r\n- { id: a, run: x }\r\n',
    '- id: a\n  say: |\n    Two\n    lines\n  run: x\n',
  ])('leave %j as it was', (text) => {
    const { repo } = ruled(text);
    repo.orch('rules', 'add', 'b', '--edit', '**/*.lock', '--edit', '!a.lock', '--mode', 'ask');
    expect(repo.json('rules')).toMatchObject([{ id: 'a' }, { id: 'b', mode: 'ask' }]);
    repo.orch('rules', 'remove', 'b');
    expect(repo.read(RULES)).toBe(text);
    repo.orch('rules', 'remove', 'a');
    repo.orch('rules', 'add', 'c', '--stop');
    expect(repo.json('rules')).toMatchObject([{ id: 'c' }]);
  });

  it.each([
    [['add'], /needs a trigger/],
    [['add', 'a', '--run', 'y'], /already has a rule a/],
    [['add', '--run', 'y', '--edit', 'z'], /one trigger/],
    [['remove', 'b'], /no rule has the id b/],
    [['remove', 'a'], /cannot edit safely/],
  ])('refuse %j, and change nothing', (args, cause) => {
    const text = 'rules: [{ id: a, run: x }, { id: z, run: z }]\n';
    const { repo } = ruled(text);
    expect(repo.orch('rules', ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(repo.read(RULES)).toBe(text);
  });

  it('keep a personal rule from git in a project that release 1 set up', () => {
    const repo = frozenProject();
    expect(repo.orch('rules', 'add', '--read', '.env', '--local').status).toBe(0);
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});

it('has orch rules test exit 1 and name the rule, and record nothing', () => {
  const { repo } = ruled([{ id: 'no-force', run: 'git push --force', mode: 'ask' }]);
  const before = repo.events().length;
  for (const args of [['ls && git push -f'], ['git', 'push', '--force']]) {
    expect(repo.orch('rules', 'test', ...args)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('no-force'),
    });
  }
  expect(repo.orch('rules', 'test', 'echo', 'a; git push -f').status).toBe(0);
  expect(repo.json('rules', 'test', 'git push')).toEqual({ ok: true, rules: [] });
  expect(repo.events()).toHaveLength(before);
});
