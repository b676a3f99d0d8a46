import { expect, it, onTestFinished, vi } from 'vitest';
import { opencode } from '../../../src/hosts/opencode/index.js';
import { shellIn } from '../../../src/hosts/opencode/plugin/shell.js';
import { hooksFor } from '../../../src/hosts/opencode/plugin/v1/hooks.js';
import { register } from '../../../src/hosts/opencode/plugin/v2/hooks.js';
import { Repo, scratch } from '../../support/repo.js';
import { Client } from './client.js';
import { SecondClient } from './second-client.js';

const SHELLS = [
  ['pwsh', 'powershell'],
  ['powershell', 'powershell'],
  ['bash', undefined],
  ['zsh', undefined],
];

/** Takes the place of the hook command, and keeps the syntax of each call's start and end. */
function syntaxes() {
  const seen = [];
  async function command(payload) {
    const action = opencode.hooks.parse(payload, {})?.call?.action;
    if (action) seen.push(action.syntax);
    return {};
  }
  return { seen, command };
}

it.each(SHELLS)('reads the lines of OpenCode 1 on %s as %s', async (shell, syntax) => {
  const [{ seen, command }, client] = [syntaxes(), new Client(new Repo(scratch()))];
  client.hooks = hooksFor(client.context, [], command);
  await client.hooks['tool.definition']({ toolID: 'bash' }, { description: `Be aware: OS: win32, Shell: ${shell}\n` });
  await client.hooks['tool.definition']({ toolID: 'read' }, { description: 'Reads a file.' });
  await client.call(client.create(), 'bash', { command: 'ls' });
  expect(seen).toEqual([syntax, syntax]);
});

it.each(SHELLS)('reads the lines of OpenCode 2 on %s as %s', async (shell, syntax) => {
  const [{ seen, command }, client] = [syntaxes(), new SecondClient(new Repo(scratch()))];
  onTestFinished(await register(client.context, [], command, () => true));
  const session = client.create();
  await client.request(session, { shell });
  await client.call(session, 'shell', { command: 'ls' });
  expect(seen).toEqual([syntax, syntax]);
});

it.each([
  ['/opt/microsoft/powershell/7/pwsh', 'powershell'],
  ['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\PowerShell.EXE', 'powershell'],
  ['/opt/powershell/bash', undefined],
])('goes by SHELL=%s where the description names no shell', (path, syntax) => {
  vi.stubEnv('SHELL', path);
  onTestFinished(() => void vi.unstubAllEnvs());
  const input = { tool: 'bash', sessionID: 's', callID: 'c' };
  const payload = {
    hook: 'tool.execute.before',
    input,
    output: { args: { command: 'ls' } },
    shell: shellIn('Runs it.'),
  };
  expect(opencode.hooks.parse(payload, {}).call.action.syntax).toBe(syntax);
});
