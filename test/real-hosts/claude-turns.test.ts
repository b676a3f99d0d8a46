import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { governed } from '../intents/support.js';
import { folderOf } from '../support/programs.js';
import { scratch } from '../support/repo.js';
import { bash, calls } from './claude-support.js';
import { installClaude, Outage, openClaude, runClaude } from './rig/index.js';

const args = ['--allowedTools', 'Bash,PowerShell,Monitor'];
const env = { ORCH_INTENT: 'AUTH' };
const LOCAL = '.claude/settings.local.json';
const WAIT = { timeout: 60_000, interval: 200 };
const REPORTED = /changed during the last turn: docs\/d.txt/;
const refused = { isError: true, text: expect.stringContaining('outside the scope of AUTH') };

beforeAll(installClaude);

describe('the tools that run commands', () => {
  it("gates a monitor's command, and records it as unfinished", async () => {
    const repo = governed();
    const monitor = (command: string) => ({
      tool: 'Monitor',
      input: { command, description: 'Watch', timeout_ms: 5000 },
    });
    const main = [monitor('echo x > billing/b.txt'), monitor('echo x > auth/new.txt')];
    const { lanes } = await runClaude({ project: repo.root, args, env, script: { main } });
    expect(lanes.main.results).toMatchObject([refused, { isError: false }]);
    expect(calls(repo).at(-1)).toMatchObject({ tool: 'Monitor', files: ['auth/new.txt'], status: 'unfinished' });
  });

  it.skipIf(!folderOf('pwsh'))('gates and records PowerShell', async () => {
    const repo = governed();
    const lines = ['Set-Content billing\\b.txt x', "'x' | Out-File auth\\new.txt", 'Get-Content auth\\a.txt', 'exit 3'];
    const main = lines.map((command) => ({ tool: 'PowerShell', input: { command } }));
    const PATH = `${dirname(process.execPath)}:/usr/bin:/bin:${folderOf('pwsh')}`;
    const withPowerShell = { ...env, PATH, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' };
    const { lanes } = await runClaude({ project: repo.root, args, env: withPowerShell, script: { main } });
    expect(lanes.main.results[0]).toMatchObject(refused);
    expect(calls(repo).slice(1)).toMatchObject([
      { status: 'ok', changes: [{ path: 'auth/new.txt' }] },
      { status: 'ok', kind: 'lookup', files: ['auth/a.txt'] },
      { status: 'failed', exitCode: 3 },
    ]);
  });
});

describe('a turn that is cut short', () => {
  async function started(main, hasMod = true) {
    const repo = governed({ 'gen.sh': 'echo x > docs/d.txt; touch auth/ran; sleep "$1"' });
    const settings = JSON.parse(repo.read(LOCAL));
    if (!hasMod) repo.write(LOCAL, JSON.stringify({ ...settings, enabledPlugins: {} }));
    const terminal = await openClaude({ project: repo.root, args, env, script: { main } });
    onTestFinished(terminal.close);
    await terminal.submit('go');
    await vi.waitFor(() => expect(existsSync(repo.path('auth/ran'))).toBe(true), WAIT);
    return { repo, terminal };
  }

  it.each([true, false])('by Esc is scanned, and reported at the next prompt (mod: %s)', async (hasMod) => {
    const { repo, terminal } = await started([bash('sh gen.sh 600')], hasMod);
    await terminal.press('Escape');
    await terminal.waitFor('Interrupted');
    if (hasMod) await vi.waitFor(() => expect(repo.events('scope.exceeded')).toHaveLength(1), WAIT);
    await terminal.submit('again');
    await terminal.waitFor(REPORTED);
    expect(repo.events('scope.exceeded')).toMatchObject([{ source: 'scan', files: ['docs/d.txt'], intent: 'AUTH' }]);
  });

  it('by an API error is too', async () => {
    const outages = Array(20).fill(() => Promise.reject(new Outage()));
    const { repo, terminal } = await started([bash('sh gen.sh 0'), ...outages]);
    await terminal.waitFor('API Error');
    await vi.waitFor(() => expect(repo.events('scope.exceeded')).toHaveLength(1), WAIT);
    await terminal.submit('again');
    await terminal.waitFor(REPORTED);
  });
});

describe('doctor agrees with the client on whether hooks run', () => {
  it.each([
    { user: true, runs: false },
    { project: true, runs: false },
    { user: true, project: false, runs: false },
    { user: true, project: true, local: false, runs: true },
    { env: { CLAUDE_CODE_SIMPLE: '1' }, runs: false },
    { env: { CLAUDE_CODE_SAFE_MODE: 'true' }, runs: false },
  ])('with disableAllHooks or the variables as in %j', async (given) => {
    const [repo, home] = [governed(), scratch()];
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude', 'settings.json'), JSON.stringify({ disableAllHooks: given.user }));
    repo.write('.claude/settings.json', JSON.stringify({ disableAllHooks: given.project }));
    repo.write(LOCAL, JSON.stringify({ ...JSON.parse(repo.read(LOCAL)), disableAllHooks: given.local }));
    await runClaude({ project: repo.root, home, args, env: given.env, script: { main: [bash('ls')] } });
    expect(repo.events('tool.requested')).toHaveLength(given.runs ? 1 : 0);
    Object.assign(repo.env, given.env, { HOME: home });
    expect(repo.orch('doctor').stdout.includes('runs no hook')).toBe(!given.runs);
  });
});
