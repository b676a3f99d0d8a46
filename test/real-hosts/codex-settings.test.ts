import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { codexDriver } from '../conformance/drivers/codex.js';
import { must, repoFor } from '../conformance/play.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';
import { installPinned } from './rig/install.js';

const FILE_SERVER = { name: '@modelcontextprotocol/server-filesystem', version: '2026.8.31' };
const CONFIG = '.codex/config.toml';

beforeAll(installCodex);

it.each([
  { calls: 'from a script', model: undefined, call: (name, input) => scripted(`mcp__my_fs__${name}`, input) },
  { calls: 'directly', model: 'gpt-5.5', call: (name, input) => ({ tool: `mcp__my_fs.${name}`, input }) },
])('gates the file tools of an MCP server, called $calls', async ({ model, call }) => {
  const repo = repoFor(codexDriver);
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  const args = [join(await installPinned(FILE_SERVER), FILE_SERVER.name, 'dist', 'index.js'), repo.root];
  const server = `command = "node"\nargs = ${JSON.stringify(args)}\nrequired = true\ndefault_tools_approval_mode = "approve"`;
  repo.write(CONFIG, `${repo.read(CONFIG)}\n[mcp_servers.my-fs]\n${server}\n`);
  const main = [
    call('read_text_file', { path: repo.path('auth/tokens.py') }),
    call('write_file', { path: repo.path('stray.py'), content: 'X = 1\n' }),
    call('write_file', { path: repo.path('auth/new.py'), content: 'X = 1\n' }),
  ];
  const { lanes } = await runCodex({ project: repo.root, model, env: { ORCH_INTENT: 'INT-001' }, script: { main } });
  expect(lanes.main.saw).toContain('stray.py is outside the scope of INT-001');
  expect(repo.events('tool.requested')[0]).toMatchObject({ kind: 'lookup', files: ['auth/tokens.py'] });
  expect(repo.events('tool.completed').at(-1)).toMatchObject({ changes: [{ path: 'auth/new.py' }] });
  expect(repo.git('status', '--porcelain', '*.py')).toBe('?? auth/new.py');
});

it.each(['hooks', 'codex_hooks'])('runs no hook under features.%s = false, as doctor says', async (key) => {
  const repo = repoFor(codexDriver);
  repo.write(CONFIG, `features.${key} = false\n${repo.read(CONFIG)}`);
  await runCodex({ project: repo.root, script: { main: [scripted('exec_command', { cmd: 'ls' })] } });
  expect(repo.events()).toEqual([]);
  expect(repo.orch('doctor').stdout).toContain(`features.${key} = false`);
});
