import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOSTS, nameOf } from '../../src/hosts/index.js';
import { Repo, scratch } from '../support/repo.js';

const ALL_HOSTS = ['--host', ...HOSTS.map(nameOf)];
const LOCAL = '.claude/settings.local.json';
const THEIRS = {
  [LOCAL]:
    '\ufeff{\r\n\t// mine\r\n\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] }\r\n}',
  '.gemini/settings.json': '{"theme":"dark","mcpServers":{}}',
  '.mcp.json': '{ "mcpServers": { "db": { "command": "db" } } }\n',
  'AGENTS.md': '# Rules\r\n\r\nNo newline at the end',
};

function before(files, commit = false) {
  const repo = new Repo(scratch());
  repo.git('init', '-q');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  if (commit) repo.commit();
  return repo;
}

/** Every file and folder but git's and the ledger's, and git's own exclude list. */
function picture(repo) {
  const names = readdirSync(repo.root, { recursive: true })
    .map(String)
    .filter((name) => !/^\.(git|orchestration)(\/|$)/.test(name));
  return Object.fromEntries(
    [...names, '.git/info/exclude'].map((name) => [
      name,
      statSync(repo.path(name)).isFile() && readFileSync(repo.path(name), 'hex'),
    ]),
  );
}

describe('uninstall', () => {
  it.each([
    ['an empty repository', {}, false],
    ["people's untracked files", THEIRS, false],
    ["people's tracked files", THEIRS, true],
  ])('leaves %s byte for byte as before, for every host, and keeps the ledger', (_, files, commit) => {
    const repo = before(files, commit);
    const found = picture(repo);
    for (const _run of [1, 2]) expect(repo.orch('init', ...ALL_HOSTS).status).toBe(0);
    repo.quickSession().search('x');
    expect(picture(repo)).not.toEqual(found);
    expect(repo.orch('uninstall').status).toBe(0);
    expect(picture(repo)).toEqual(found);
    expect(repo.events('tool.completed')).toHaveLength(1);
    expect(repo.json('uninstall').changes).toEqual([]);
  });

  it('keeps what people added after init, and a rule that they had before it', () => {
    const repo = before({
      [LOCAL]: '{ "permissions": { "allow": ["Bash(orch intent select:*)"] } }',
      'AGENTS.md': 'Before\n',
    });
    repo.orch('init', ...ALL_HOSTS);
    const settings = JSON.parse(repo.read(LOCAL));
    settings.permissions.allow.push('Bash(ls)');
    settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
    repo.write(LOCAL, JSON.stringify(settings, null, 2));
    repo.write('AGENTS.md', `${repo.read('AGENTS.md')}After\n`);
    repo.orch('init', ...ALL_HOSTS);
    repo.orch('uninstall');
    expect(JSON.parse(repo.read(LOCAL))).toEqual({
      permissions: { allow: ['Bash(orch intent select:*)', 'Bash(ls)'] },
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
    });
    expect(repo.read('AGENTS.md')).toBe('Before\nAfter\n');
  });

  it('takes the wiring out of settings that were minified after init', () => {
    const repo = before({});
    repo.orch('init', '--host', 'claude');
    repo.write(LOCAL, JSON.stringify({ ...JSON.parse(repo.read(LOCAL)), model: 'mine' }));
    expect(repo.orch('uninstall')).toMatchObject({ status: 0 });
    expect(repo.read(LOCAL)).toBe('{"model":"mine"}');
  });

  it('finds the wiring when the record of init is lost', () => {
    const repo = before({ [LOCAL]: '{ "model": "mine" }' });
    repo.orch('init', '--host', 'claude');
    rmSync(repo.path('.git/orch'), { recursive: true });
    repo.orch('uninstall');
    expect(JSON.parse(repo.read(LOCAL))).toEqual({ model: 'mine' });
    expect(readdirSync(repo.root)).not.toContain('.mcp.json');
  });

  it('leaves another work tree wired, and the last to go takes back what they shared', () => {
    const main = before({ 'a.txt': 'a' }, true);
    const excludes = main.read('.git/info/exclude');
    main.orch('init');
    main.commit();
    const linked = new Repo(scratch());
    main.git('worktree', 'add', '-q', linked.root);
    linked.orch('init', '--host', 'claude', 'gemini');
    main.orch('uninstall');
    expect(readdirSync(main.root)).not.toContain('.claude');
    expect(linked.git('status', '--porcelain')).toBe('');
    expect(linked.orch('doctor').status).toBe(0);
    linked.orch('uninstall');
    expect(main.read('.git/info/exclude')).toBe(excludes);
    expect(existsSync(main.path('.git/orch/claude'))).toBe(false);
  });
});
