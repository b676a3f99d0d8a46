import { expect, it } from 'vitest';
import { Repo, scratch } from '../../support/repo.js';
import { Client } from './client.js';

const SETTINGS = '.gemini/settings.json';

it('wires hooks that run and the server, in a file that git ignores, and says how to trust the folder', () => {
  const repo = Repo.create({ 'GEMINI.md': '# Notes\n' });
  const first = repo.read(SETTINGS);
  expect(repo.orch('init').stdout).toContain('Trust folder');
  expect(repo.read(SETTINGS)).toBe(first);
  expect(repo.git('ls-files')).not.toContain(SETTINGS);
  const { hooks, mcpServers } = JSON.parse(first);
  expect(mcpServers.orch.args.at(-1)).toBe('mcp');
  repo.run('sh', ['-c', hooks.BeforeTool[0].hooks[0].command], JSON.stringify(new Client(repo).payload('BeforeTool')));
  expect(repo.events('tool.requested')).toMatchObject([{ tool: 'read_file' }]);
});

it("keeps a team's settings, adds no path of this machine, and is silent for a teammate without orch", () => {
  const theirs = { matcher: 'write_file', hooks: [{ type: 'command', command: 'lint' }] };
  const repo = Repo.create({ [SETTINGS]: JSON.stringify({ ui: { theme: 'dark' }, hooks: { BeforeTool: [theirs] } }) });
  const { ui, hooks, mcpServers } = JSON.parse(repo.read(SETTINGS));
  expect([ui, hooks.BeforeTool[0], mcpServers]).toEqual([{ theme: 'dark' }, theirs, undefined]);
  expect(repo.read(SETTINGS)).not.toContain('hook.cjs');
  repo.env.PATH = scratch();
  const run = repo.run('/bin/sh', ['-c', hooks.BeforeTool[1].hooks[0].command]);
  expect(run).toMatchObject({ status: 0, stdout: '', stderr: '' });
});
