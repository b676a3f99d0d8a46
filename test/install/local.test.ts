import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { ALL_HOSTS, complaints, contentsOf, repoWith, seenByGit } from './support.js';

const TEAMS = {
  'AGENTS.md': 'Use tabs.\n',
  'GEMINI.md': 'Use tabs.\n',
  '.roorules': 'Use tabs.\n',
  '.mcp.json': '{}\n',
  '.gemini/settings.json': '{}\n',
  '.codex/config.toml': 'model = "m"\n',
  '.roo/mcp.json': '{}\n',
};

function work(repo: Repo, id = 'session-1') {
  const session = repo.quickSession(id);
  const { context } = session.start();
  session.shell('npm test', () => ({ status: 1, output: ' Tests  1 failed (1)' }));
  session.stop();
  return context;
}

describe('orch init --local', () => {
  it.each([
    ['no settings', {}],
    ["the team's settings", TEAMS],
    ['a .gitignore that lets everything in', { '.gitignore': '!*\n' }],
  ])('shows git nothing, with every host and %s, up to and after an uninstall', (_, files) => {
    const repo = repoWith(files);
    expect(repo.json('init', '--local', ...ALL_HOSTS).local).toBe(true);
    expect(work(repo)).not.toMatch(/commit/i);
    repo.orch('lessons', 'add', 'Mind the cache');
    expect(repo.orch('replay').status).toBe(0);
    expect(repo.json('init')).toMatchObject({ local: true, changes: [] });
    expect(seenByGit(repo)).toBe('');
    expect(repo.events('tool.completed')).toHaveLength(1);
    expect(repo.read('.orchestration/lessons/CLAUDE.md')).toContain('Mind the cache');
    expect(repo.orch('doctor')).toMatchObject({
      status: 0,
      stdout: expect.not.stringMatching(/never committed|set-up/),
    });
    expect(repo.orch('uninstall').status).toBe(0);
    expect(seenByGit(repo)).toBe('');
    expect(repo.events('tool.completed')).toHaveLength(1);
  });

  it("leaves a host whose only settings are the team's to the user's wiring, and says so until that is there", () => {
    const repo = repoWith(TEAMS);
    const { hosts, notes } = repo.json('init', '--local', '--host', 'claude', 'gemini');
    expect(hosts).toEqual(['claude']);
    expect(notes.join()).toMatch(/Gemini CLI is not wired here: .*settings\.json.*orch init --user/);
    expect(complaints(repo, 'Gemini CLI')[0].fix).toContain('orch init --user');
    repo.orch('init', '--user', '--host', 'gemini');
    expect(repo.json('status').wiring.problems.join()).not.toContain('Gemini');
  });

  it('takes back what an uncommitted shared init showed, and --shared brings all of it out again', () => {
    const repo = repoWith({ 'AGENTS.md': 'Use tabs.\n', '.gemini/settings.json': '{}\n' });
    repo.orch('init', ...ALL_HOSTS);
    const shared = seenByGit(repo);
    expect(shared).toContain('M AGENTS.md');
    expect(repo.orch('init', '--local').stdout).not.toContain('commit');
    expect([seenByGit(repo), repo.orch('doctor').status]).toEqual(['', 0]);
    expect(repo.read('.roo/rules/orch.md')).not.toContain('Commit');
    expect(repo.json('init', '--shared').local).toBe(false);
    expect(seenByGit(repo)).toBe(shared);
  });

  it('hands the ledger and its own AGENTS.md to the team with --shared', () => {
    const repo = repoWith();
    const excludes = repo.read('.git/info/exclude');
    repo.orch('init', '--local', '--host', 'claude', 'codex');
    work(repo);
    repo.orch('init', '--shared');
    expect(work(repo, 'later')).toContain('stage .orchestration');
    repo.commit();
    const clone = repo.clone();
    expect(clone.events('tool.completed')).toHaveLength(2);
    expect(existsSync(clone.path('AGENTS.md'))).toBe(true);
    repo.orch('uninstall');
    expect(repo.read('.git/info/exclude')).toBe(excludes);
  });

  it("holds for a linked work tree, which starts from the main checkout's settings", () => {
    const main = repoWith();
    main.orch('init', '--local', '--host', 'claude', 'codex');
    main.configure({ privacy: { patterns: ['ACME-\\d+'] } });
    const tree = new Repo(scratch(), main.home);
    main.git('worktree', 'add', '-q', tree.root);
    expect(tree.orch('status').stderr).toContain('Run "orch init" here');
    expect(tree.json('init').local).toBe(true);
    tree.quickSession().search('ACME-12');
    expect(JSON.stringify(tree.events('tool.completed'))).toMatch(/^(?!.*ACME-12).*tool\.completed/);
    tree.orch('uninstall');
    expect([seenByGit(main), seenByGit(tree)]).toEqual(['', '']);
  });

  it('leaves wiring that the team has committed as it is, also at an uninstall', () => {
    const repo = repoWith({ 'AGENTS.md': 'Use tabs.\n', '.gemini/settings.json': '{}\n' });
    repo.orch('init', '--host', 'codex', 'gemini');
    repo.git('commit', '-qam', 'Wire the hosts');
    expect(repo.json('init', '--local').hosts).toEqual(['codex', 'gemini']);
    repo.orch('uninstall');
    expect(seenByGit(repo)).toBe('');
  });

  it('hides a project in a subfolder', () => {
    const repo = repoWith();
    expect(new Repo(repo.path('apps/[web] app')).orch('init', '--local', ...ALL_HOSTS).status).toBe(0);
    expect(seenByGit(repo)).toBe('');
  });

  it('refuses where git tracks the folder, or where there is no git, and changes nothing', () => {
    for (const [repo, cause] of [
      [Repo.create().clone(), 'git already tracks .orchestration'],
      [new Repo(scratch()), 'no git repository'],
    ] as const) {
      const before = contentsOf(repo.root);
      expect(repo.orch('init', '--local')).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
      expect(contentsOf(repo.root)).toEqual(before);
    }
  });

  it('says so once the team has come to commit the folder', () => {
    const team = repoWith();
    const mine = team.clone();
    mine.orch('init', '--local');
    team.orch('init');
    team.commit();
    mine.git('pull', '-q');
    expect(complaints(mine, 'ledger')).toMatchObject([{ fix: 'Run "orch init --shared".' }]);
    mine.orch('init', '--shared');
    expect([complaints(mine, 'ledger', 'set-up'), seenByGit(mine)]).toEqual([[], '']);
  });
});
