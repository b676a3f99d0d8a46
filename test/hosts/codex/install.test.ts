import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { hooksOff } from '../../../src/hosts/codex/config.js';
import { codex } from '../../../src/hosts/codex/index.js';
import { overwrite } from '../../../src/platform/files.js';
import { Repo, scratch } from '../../support/repo.js';

function repoWith(files: Record<string, string> = {}) {
  const repo = new Repo(join(scratch(), 'project'));
  repo.git('init', '-q', '-b', 'main');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit();
  return repo;
}

const init = (repo: Repo) => repo.json('init', '--host', 'codex');

it("keeps this machine's paths from git, adds to AGENTS.md, and changes nothing the second time", () => {
  const repo = repoWith({ 'AGENTS.md': 'Use tabs.\n' });
  expect(init(repo).notes.join()).toContain('/hooks');
  expect(repo.read('.codex/config.toml')).toContain('[mcp_servers.orch]');
  expect(repo.read('AGENTS.md')).toMatch(/^Use tabs\.\n[\s\S]*allowed to delegate/);
  expect(repo.git('status', '--porcelain', '-uall')).not.toContain('.codex');
  expect(init(repo).changes).toEqual([]);
});

it("merges into a team's hooks with a command that is silent without orch, and leaves its config alone", () => {
  const theirs = { hooks: [{ type: 'command', command: 'lint' }] };
  const repo = repoWith({
    '.codex/hooks.json': JSON.stringify({ hooks: { Stop: [theirs] } }),
    '.codex/config.toml': 'model = "m"\n',
  });
  expect(repo.json('init').hosts).toEqual(['codex']);
  const [kept, ours] = JSON.parse(repo.read('.codex/hooks.json')).hooks.Stop;
  expect(kept).toEqual(theirs);
  expect(repo.read('.codex/hooks.json')).not.toContain(process.execPath);
  expect(repo.read('.codex/config.toml')).toBe('model = "m"\n');
  repo.env.PATH = scratch();
  expect(repo.run('/bin/sh', ['-c', ours.hooks[0].command])).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

it.each(['[mcp_servers.orch]\ncommand = "mine"\n', 'mcp_servers = { a = { command = "a" } }\n'])(
  'does not break a config that holds %j',
  (config) => {
    const repo = repoWith({ '.gitignore': '.codex\n', '.codex/config.toml': config });
    expect(init(repo).notes.join()).toContain('no MCP server');
    expect(repo.read('.codex/config.toml')).toBe(config);
  },
);

it('puts the permission in the override that hides AGENTS.md', () => {
  const repo = repoWith({ 'AGENTS.override.md': 'Mine.\n' });
  init(repo);
  expect(repo.read('AGENTS.override.md')).toContain('allowed to delegate');
});

it('names the trust step that is still open', () => {
  const repo = repoWith();
  init(repo);
  mkdirSync(join(repo.home, '.codex'));
  const stepWith = (...tables: string[]) => {
    writeFileSync(join(repo.home, '.codex', 'config.toml'), tables.join('\n'));
    return codex.untrusted?.({ top: repo.root, home: repo.home, env: {}, scope: 'project' });
  };
  const project = `[projects."${repo.root}"]\ntrust_level = "trusted"`;
  const reviews =
    'session_start user_prompt_submit stop session_end subagent_start subagent_stop pre_tool_use post_tool_use'
      .split(' ')
      .map((event) => `[hooks.state."${repo.path('.codex/hooks.json')}:${event}:0:0"]\ntrusted_hash = "sha256:0"`);
  expect(stepWith(project.replace('"trusted"', '"untrusted"'), ...reviews)).toContain('trust the project');
  expect(stepWith(project, ...reviews.slice(1))).toMatch(/^Start Codex here and approve/);
  expect(stepWith(project, ...reviews, 'enabled = false')).toContain('/hooks');
  expect(stepWith(project, ...reviews)).toBeUndefined();
  expect(stepWith(`projects = { '${repo.root}' = { trust_level = 'trusted' } }`, ...reviews)).toBeUndefined();
});

it.each([
  [{ user: '\uFEFF[features]\r\nhooks = false\r\n' }, 'features.hooks = false'],
  [{ project: 'features = { codex_hooks = false }' }, 'features.codex_hooks = false'],
  [{ system: 'features.hooks = false' }, 'features.hooks = false'],
  [{ required: 'allow_managed_hooks_only = true' }, 'allow_managed_hooks_only = true'],
  [{ user: 'features.hooks = false', project: 'features.hooks = true' }, undefined],
  [{ user: 'features.hooks = false', required: 'features.hooks = true' }, undefined],
  [{ user: '# features.hooks = false\n[other]\nhooks = false', project: 'not TOML' }, undefined],
])('finds in %j that hooks are switched off by %s', (texts, setting) => {
  const top = scratch();
  const files = {
    user: 'home/.codex/config.toml',
    project: '.codex/config.toml',
    system: 'etc/config.toml',
    required: 'etc/requirements.toml',
  };
  for (const [layer, text] of Object.entries(texts)) overwrite(join(top, files[layer]), text);
  const found = hooksOff({ top, home: join(top, 'home'), env: {}, scope: 'project' }, join(top, 'etc'));
  expect(found).toEqual(setting && { setting, file: join(top, files[Object.keys(texts)[0]]) });
});
