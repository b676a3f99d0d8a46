import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { lastRuns } from '../../src/hosts/last-run.js';
import { shellIn } from '../../src/hosts/opencode/plugin/shell.js';
import { FLAVOURS } from '../../src/hosts/opencode/protocol.js';
import { must, repoFor } from '../conformance/play.js';
import { gatedRepo, installForUser, isRunning, watchNode, wireAsReleaseOne } from '../hosts/opencode/processes.js';
import { scratch } from '../support/repo.js';
import { copyCall } from './rig/copy-call.js';
import { CLIENTS, clientHost, hostOf, installClient, runClient } from './rig/opencode/host.js';
import { setStage } from './rig/stage.js';
import { openTerminal } from './rig/terminal.js';

const READS = ['routes', 'middleware', 'models', 'utils', 'tokens', 'routes', 'models'].map((name) => ({
  tool: 'read',
  input: { filePath: `auth/${name}.py` },
}));
const REPORT = { '[orch:': [{ text: 'A scripted report.' }] };

function adding(...files: string[]) {
  const lines = ['*** Begin Patch', ...files.map((file) => `*** Add File: ${file}\n+X = 1`), '*** End Patch'];
  return { tool: 'apply_patch', input: { patchText: lines.join('\n') } };
}

async function expectOneChild(repo, watch) {
  expect(watch.hooks()).toEqual(['child']);
  expect(lastRuns(repo.project)).toMatchObject([{ route: 'server' }]);
  await expect.poll(() => isRunning(watch.child()), { timeout: 30_000 }).toBe(false);
}

beforeAll(() => Promise.all(CLIENTS.map(installClient)));

it("from a subfolder, gates every file of a subagent's patch, and records a failure, a lesson and the turn's end", async () => {
  const repo = repoFor({ host: 'opencode' });
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  const main = [
    { tool: 'read', input: { filePath: 'missing.py' } },
    { tool: 'orch_record_lesson', input: { text: 'Lifetimes are in seconds.' } },
    { tool: 'orch_select_active_intent', input: { intent_id: 'INT-001' } },
    { tool: 'task', input: { subagent_type: 'general', description: 'Patch', prompt: 'CHILD' } },
  ];
  const agents = { CHILD: [adding('a.py', '../billing/b.py'), adding('c.py'), { text: 'Patched.' }] };
  const watch = watchNode();
  const lanes = await runClient('opencode', {
    env: watch.env,
    project: repo.root,
    cwd: 'auth',
    model: 'gpt-5.5',
    script: { main, agents },
  });
  for (const text of ['INT-001 is selected', 'billing/b.py is outside'])
    expect(lanes.agent('CHILD').saw).toContain(text);
  expect(['auth/a.py', 'billing/b.py', 'auth/c.py'].filter((file) => existsSync(repo.path(file)))).toEqual([
    'auth/c.py',
  ]);
  expect(lanes.main.saw).toContain('Recorded as');
  expect(repo.events('tool.completed')[0]).toMatchObject({ tool: 'read', status: 'failed' });
  expect(repo.events('subagent.finished')).toMatchObject([{ resultChars: 'Patched.'.length }]);
  expect(repo.events().at(-1)).toMatchObject({ type: 'turn.ended' });
  expect(repo.git('status', '--porcelain')).not.toContain('.opencode');
  await expectOneChild(repo, watch);
});

it('hands a resumed session the call that was accepted with "orch respond"', async () => {
  const repo = repoFor({ host: 'opencode' });
  const where = { project: repo.root, home: repo.home };
  await runClient('opencode', { ...where, script: { main: READS } });
  must(repo, 'respond', 'yes');
  await runClient('opencode', { ...where, args: ['--continue'], script: { main: [copyCall('task')], agents: REPORT } });
  expect(repo.events('session.started')).toMatchObject([{ source: 'startup' }, { source: 'resume' }]);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});

it('asks in the terminal, and delegates on Always', async () => {
  const repo = repoFor({ host: 'opencode' });
  const reads = [...READS];
  const turn = (request) => {
    const tool = ['question', 'task'].find((name) => request.news.includes(`${name}({`));
    if (tool) reads.length = 0;
    return tool ? copyCall(tool)(request) : (reads.shift() ?? { text: 'All finished.' });
  };
  const watch = watchNode();
  const options = {
    env: watch.env,
    project: repo.root,
    args: ['--prompt', 'go'],
    script: { main: Array(12).fill(turn), agents: REPORT },
  };
  const terminal = await openTerminal(await setStage(clientHost('opencode', options), options), {});
  onTestFinished(() => terminal.close());
  await terminal.waitFor('Stop suggesting exploration', 150_000);
  await terminal.press('3');
  await terminal.waitFor('will always delegate');
  await terminal.waitFor('All finished.', 60_000);
  expect(repo.json('prefs')).toEqual({ exploration: 'always' });
  expect(watch.hooks()).toEqual(['child']);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});

it.each(CLIENTS)("%s names a configured PowerShell in its shell tool's description", async (client) => {
  // The client goes by the name alone, and no command is run.
  const shell = join(scratch(), 'pwsh');
  symlinkSync('/bin/sh', shell);
  const { root } = repoFor({ host: hostOf(client) });
  const lanes = await runClient(client, { project: root, config: { shell }, script: { main: [] } });
  const tool = lanes.main.requests[0].body.tools.find(({ function: { name } }) => /^(bash|shell)$/.test(name));
  expect(shellIn(tool.function.description)).toBe('pwsh');
});

describe.each(FLAVOURS)("the user's plugin in %s", { timeout: 240_000 }, (host) => {
  const write = { tool: 'write', input: { filePath: 'b.py', content: '' } };

  async function play(repo, main) {
    installForUser(repo, host);
    const watch = watchNode();
    await runClient(host, { project: repo.root, home: repo.home, env: watch.env, script: { main: main(watch) } });
    expect(repo.events('tool.completed').filter(({ tool }) => tool === 'read')).toHaveLength(1);
    expect(repo.events('tool.refused')).toHaveLength(1);
    expect(existsSync(repo.path('b.py'))).toBe(false);
    return watch;
  }

  it("leaves the calls to the project's plugin and its one child", async () => {
    const repo = gatedRepo(host);
    await expectOneChild(repo, await play(repo, () => [READS[0], write]));
  });

  it("leaves the calls to release 1's plugin", async () => {
    const repo = gatedRepo(host);
    wireAsReleaseOne(repo, host);
    expect(new Set((await play(repo, () => [READS[0], write])).hooks())).toEqual(new Set(['once']));
  });

  it('gates alone, though its child freezes in mid-session', async () => {
    const repo = gatedRepo(host);
    rmSync(repo.path(`.${host}`), { recursive: true });
    const freeze = (watch) => () => process.kill(watch.child(), 'SIGSTOP') && write;
    const watch = await play(repo, (seen) => [READS[0], freeze(seen)]);
    expect(watch.hooks()).toEqual(['child', 'retry', 'child']);
  });
});
