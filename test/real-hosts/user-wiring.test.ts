import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { Repo, scratch } from '../support/repo.js';
import { args, authExample, DIALOG, REPORT, story, subagent } from './claude-support.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';
import { installClaude, openClaude } from './rig/index.js';

beforeAll(() => Promise.all([installClaude(), installCodex()]).then(() => {}));

it('Claude Code with both wirings briefs, denies, asks and delegates once', async () => {
  const repo = Repo.create(SAMPLE_FILES);
  repo.orch('intent', 'add', 'AUTH-1', '--name', 'Rotate tokens', '--scope', 'auth/**');
  repo.orch('init', '--user');
  const stray = { tool: 'Write', input: { file_path: repo.path('stray.txt'), content: 'x' } };
  const script = { main: [stray, ...authExample(repo), { text: 'All finished.' }], agents: subagent(repo) };
  const ui = await openClaude({ project: repo.root, home: repo.home, args, script, rows: 80 });
  onTestFinished(ui.close);
  await ui.submit('How does signing in work?');
  await ui.waitFor(DIALOG, 90_000);
  await ui.press('1');
  await vi.waitFor(() => expect(ui.lanes.main.saw).toContain(REPORT), { timeout: 60_000, interval: 200 });
  expect(ui.lanes.main.requests[0].text.match(/Rotate tokens/g)).toHaveLength(1);
  expect(repo.events('tool.refused').filter(({ files }) => files?.includes('stray.txt'))).toHaveLength(1);
  const once = ['suggestion.made', 'suggestion.answered', 'delegation.started'];
  expect(story(repo).filter((type) => once.includes(type))).toEqual(once);
  expect(repo.events('session.started')).toHaveLength(1);
});

it.each([[['init']], [['init', '--user']]])('Codex records in a linked work tree after %j there', async (init) => {
  const main = Repo.create();
  const tree = new Repo(scratch(), main.home);
  main.git('worktree', 'add', '-q', tree.root);
  tree.orch(...init, '--host', 'codex');
  const script = { main: [scripted('exec_command', { cmd: 'pwd' }), { text: 'Done.' }] };
  await runCodex({ project: tree.root, home: tree.home, script });
  expect([tree, main].map((place) => place.events('tool.completed').length)).toEqual([1, 0]);
});
