import { existsSync } from 'node:fs';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { must, repoFor } from '../conformance/play.js';
import { copyCall } from './rig/copy-call.js';
import { clientHost, installClient, runClient } from './rig/opencode/host.js';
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

beforeAll(() => installClient('opencode'));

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
  const lanes = await runClient('opencode', {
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
  const options = {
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
  expect(repo.events('preference.set')).toMatchObject([{ pattern: 'exploration', action: 'always' }]);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});
