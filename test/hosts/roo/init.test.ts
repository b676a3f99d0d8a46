import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CLI, Repo, scratch } from '../../support/repo.js';

function repoWith(files = {}) {
  const repo = new Repo(scratch());
  repo.git('init', '-q');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit();
  return repo;
}

const servers = (repo) => JSON.parse(repo.read('.roo/mcp.json')).mcpServers;

it('writes the rules and the server out of sight of git, says that the gate is advisory, and is safe to repeat', () => {
  const repo = repoWith();
  expect(repo.orch('init', '--host', 'roo').stdout).toContain('the gate is advisory');
  expect(repo.read('.roo/rules/orch.md')).toContain('select_active_intent');
  expect(servers(repo).orch.args).toEqual([CLI, 'mcp']);
  expect(servers(repo).orch.alwaysAllow).toContain('select_active_intent');
  expect(repo.git('status', '--short', '.roo')).toBe('');
  expect(repo.json('init')).toMatchObject({ hosts: ['roo'], changes: [] });
});

it("adds no path of this machine to a team's servers, and leaves the entry as a person has set it", () => {
  const repo = repoWith({ '.roo/mcp.json': '{"mcpServers": {"db": {"command": "db"}}}\n' });
  repo.orch('init');
  expect(servers(repo)).toMatchObject({
    db: { command: 'db' },
    orch: { command: 'orch', args: ['mcp'], disabled: true },
  });
  repo.write('.roo/mcp.json', repo.read('.roo/mcp.json').replace('true', 'false'));
  expect(repo.json('init').changes).toEqual([]);
});

it('joins a legacy rules file, which a rules folder would switch off', () => {
  const repo = repoWith({ '.roorules': 'Use tabs.\n' });
  repo.orch('init');
  expect(repo.read('.roorules')).toMatch(/^Use tabs\.\n.*select_active_intent/s);
  expect(existsSync(repo.path('.roo/rules'))).toBe(false);
});
