import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { gemini } from '../../../src/hosts/gemini/index.js';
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

it.each([
  ['no rule', () => ({}), false],
  ['the folder', (top) => ({ [top]: 'TRUST_FOLDER' }), true],
  ["a sibling's parent", (top) => ({ [`${top}-other`]: 'TRUST_PARENT' }), true],
  ['a folder with a like name', (top) => ({ [top.slice(0, -1)]: 'TRUST_FOLDER' }), false],
  ['a nearer refusal', (top) => ({ [dirname(top)]: 'TRUST_FOLDER', [top]: 'DO_NOT_TRUST' }), false],
  ['a broken file', () => 'broken', false],
])('judges trust from %s', (_, rules, trusted) => {
  const [top, home] = [scratch(), scratch()];
  mkdirSync(join(home, '.gemini'));
  writeFileSync(join(home, '.gemini/trustedFolders.json'), JSON.stringify(rules(top)));
  expect(gemini.untrusted?.(top, home) === undefined).toBe(trusted);
});
