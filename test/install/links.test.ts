import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { ALL_HOSTS, complaints, contentsOf, link, repoWith, seenByGit } from './support.js';

/** A folder beyond the repository, with a file for a link to lead to. */
function outside() {
  const place = new Repo(scratch());
  place.write('file', '{}');
  return place;
}

describe("a host's path that is not what it seems", () => {
  it("hides this machine's paths where a link inside the repository really puts them", () => {
    const repo = repoWith({ '.agents/skills.md': '', 'CLAUDE.md': 'Use tabs.\n' });
    for (const name of ['.claude', '.codex', '.opencode']) link(repo, name, '.agents');
    link(repo, 'AGENTS.md', 'CLAUDE.md');
    repo.commit();
    expect(repo.json('init').hosts).toEqual(['claude', 'codex', 'opencode']);
    expect(repo.read('.agents/settings.local.json')).toContain(process.execPath);
    expect(seenByGit(repo).replace(/\n\?\? \.orchestration.*/g, '')).toBe(' M CLAUDE.md');
    repo.write('.git/info/exclude', '');
    expect(complaints(repo, 'set-up')[0].message).toMatch(/git would add .*\.agents\/settings\.local\.json/);
    repo.orch('uninstall');
    expect(contentsOf(repo.path('.agents'))).toEqual({ 'skills.md': '' });
  });

  it.each<[string, string, (repo: Repo) => void]>([
    ['codex', '.codex is a file', (repo) => repo.write('.codex', '')],
    [
      'codex',
      '.codex/hooks.json is not a file',
      (repo) => mkdirSync(repo.path('.codex/hooks.json'), { recursive: true }),
    ],
    ['claude', '.claude is a link to nothing', (repo) => link(repo, '.claude', '../gone/claude')],
    ['gemini', '.gemini is a link to nothing', (repo) => link(repo, '.gemini', '.gemini')],
    ['opencode', '.opencode/plugins is a file', (repo) => repo.write('.opencode/plugins', '')],
  ])('refuses %s when %s, and skips it when other hosts are in use', (host, cause, spoil) => {
    const repo = repoWith();
    spoil(repo);
    const before = contentsOf(dirname(repo.root));
    for (const args of [[], ['--host', host, 'kilo']])
      expect(repo.orch('init', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(contentsOf(dirname(repo.root))).toEqual(before);
    repo.write('kilo.json', '{}');
    expect(repo.json('init')).toMatchObject({ hosts: ['kilo'], notes: [expect.stringContaining(cause)] });
    expect(Object.keys(contentsOf(dirname(repo.root)))).toEqual(['project']);
    expect(repo.orch('uninstall').status).toBe(0);
  });

  it("follows a person's own link to their dotfiles, there and back", () => {
    const [repo, dotfiles] = [repoWith(), outside()];
    link(repo, '.claude', dotfiles.root);
    repo.orch('init');
    expect(dotfiles.read('settings.local.json')).toContain('PreToolUse');
    repo.orch('uninstall');
    expect(contentsOf(dotfiles.root)).toEqual({ file: '{}' });
  });
});

describe('a committed link', () => {
  it.each([
    ['AGENTS.md', 'file'],
    ['.mcp.json', 'file'],
    ['.claude', ''],
    ['.gemini/settings.json', 'file'],
    ['.opencode/plugins/orch.js', 'file'],
    ['.roo', 'missing'],
  ])('%s is not followed out of the repository', (name, target) => {
    const [repo, beyond] = [repoWith({ 'kilo.json': '{}', 'CLAUDE.md': '', '.codex/a': '' }), outside()];
    link(repo, name, beyond.path(target));
    repo.commit();
    for (const command of ['init', 'uninstall']) {
      expect(repo.orch(command).status).toBe(0);
      expect(contentsOf(beyond.root)).toEqual({ file: '{}' });
    }
  });

  it.each(['.git/config', '.env', 'mine'])('does not lead a write to %s', (target) => {
    const [repo, beyond] = [repoWith({ '.gitignore': '.env\nmine\n', '.env': 'A=1\n' }), outside()];
    link(repo, 'mine', beyond.path('file'));
    link(repo, 'AGENTS.md', target);
    repo.commit();
    const before = repo.read(target);
    expect(repo.json('init', '--host', 'codex').notes.join()).toContain('AGENTS.md is a committed link');
    expect(repo.read(target)).toBe(before);
  });

  it('that arrives after init is not followed by uninstall', () => {
    const [repo, beyond] = [repoWith(), outside()];
    repo.orch('init', ...ALL_HOSTS);
    beyond.write('plugins/orch.js', 'mine');
    rmSync(repo.path('.opencode'), { recursive: true });
    link(repo, '.opencode', beyond.root);
    repo.commit();
    expect(repo.json('uninstall').notes).toEqual([expect.stringContaining('.opencode is a committed link')]);
    expect(beyond.read('plugins/orch.js')).toBe('mine');
  });
});

describe('a link under .orchestration', () => {
  it.each([
    ['.orchestration', ''],
    ['.orchestration/schemas', ''],
    ['.orchestration/.gitignore', 'file'],
    ['.orchestration/lessons/CLAUDE.md', 'file'],
    ['.orchestration/hook_registry.json', 'missing'],
  ])('%s stops init, by name', (name, target) => {
    const [repo, beyond] = [repoWith(), outside()];
    link(repo, name, beyond.path(target));
    repo.commit();
    expect(repo.orch('init')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${name}: is a symbolic link`),
    });
    expect([contentsOf(beyond.root), seenByGit(repo)]).toEqual([{ file: '{}' }, '']);
  });

  it('stops the switches and uninstall, also where local state lies in the folder', () => {
    const [repo, beyond] = [new Repo(scratch()), outside()];
    link(repo, '.orchestration/hook_registry.json', beyond.path('file'));
    link(repo, '.orchestration/.local', beyond.root);
    beyond.write('installed', '');
    for (const args of [['disable', '--shared'], ['enable', '--shared'], ['disable'], ['uninstall']])
      expect(repo.orch(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('is a symbolic link') });
    expect(contentsOf(beyond.root)).toEqual({ file: '{}', installed: '' });
  });
});
