import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';

function linkedTo(main: Repo, dir = scratch()) {
  main.git('worktree', 'add', '-q', dir);
  return new Repo(dir, main.home);
}

function uncommitted() {
  const main = new Repo(scratch());
  main.git('init', '-q');
  main.commit();
  main.orch('init');
  return main;
}

describe('a linked work tree', () => {
  it('says what each host lacks there, once as a session starts, and either init puts it right', () => {
    const main = Repo.create();
    main.orch('init', '--host', 'codex', 'gemini');
    main.commit();
    const [tree, second] = [linkedTo(main), linkedTo(main)];
    expect(tree.json('status').wiring.problems).toEqual([
      expect.stringMatching(/^Claude Code: .*not its MCP server.*orch init --user/),
      expect.stringMatching(/^Codex CLI: .*not in this work tree/),
      expect.stringMatching(/^Gemini CLI: .*not in this work tree/),
    ]);
    expect(tree.quickSession('a').start().notice).toContain('orch init --user');
    expect(tree.quickSession('b').start().notice).toBe('');
    expect(tree.json('init').hosts).toEqual(['claude', 'codex', 'gemini']);
    expect(tree.json('status').wiring.problems).toEqual([]);
    main.orch('init', '--user', '--host', 'claude', 'codex', 'gemini');
    expect(second.json('status').wiring.problems).toEqual([]);
    expect(second.quickSession().start().notice).toBe('');
  });

  it('has its Codex hooks in the main checkout, until the last work tree that needs them is unwired', () => {
    const main = Repo.create();
    const [first, second] = [linkedTo(main), linkedTo(main)];
    for (const tree of [first, second]) tree.orch('init', '--host', 'codex');
    expect([main, first].map((tree) => existsSync(tree.path('.codex/hooks.json')))).toEqual([true, false]);
    expect(main.git('status', '--porcelain')).toBe('');
    first.orch('uninstall');
    expect(second.json('doctor').findings).toContainEqual({ level: 'ok', subject: 'Codex CLI', message: 'is wired' });
    second.orch('uninstall');
    expect(existsSync(main.path('.codex'))).toBe(false);
  });

  it('inside the main checkout and without the folder says whose ledger it uses', () => {
    const main = uncommitted();
    const tree = linkedTo(main, main.path('.claude/worktrees/w'));
    expect(tree.quickSession().start().notice).toContain(`uses the ledger and the intents of ${main.root}`);
    expect(tree.orch('status').stdout).toContain('Commit and push .orchestration');
    expect(main.quickSession('other').start().notice).toBe('');
  });

  it('elsewhere and without the folder says where that is', () => {
    const main = uncommitted();
    expect(linkedTo(main).orch('status')).toMatchObject({ status: 2, stderr: expect.stringContaining(main.root) });
  });

  it('names an intent that only the main checkout has', () => {
    const main = Repo.create();
    const tree = linkedTo(main, main.path('.claude/worktrees/w'));
    expect(tree.json('status').wiring).toMatchObject({ state: 'wired', problems: [] });
    main.orch('intent', 'add', 'NEW-1', '--name', 'New', '--scope', 'a/**');
    expect(tree.quickSession().start().notice).toContain('lacks NEW-1');
    expect(tree.orch('doctor').stdout).toContain('lacks NEW-1');
  });
});
