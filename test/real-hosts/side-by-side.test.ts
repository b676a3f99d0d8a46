/** Real clients in one clone, with scripted models. */
import { beforeAll, expect, it } from 'vitest';
import { presenceOf } from '../../src/features/team/registry.js';
import { governed } from '../intents/support.js';
import { until } from '../served/support.js';
import type { Repo } from '../support/repo.js';
import { liveIds, who, workTree } from '../team/support.js';
import { args, bash, read } from './claude-support.js';
import { installGemini, runGemini } from './rig/gemini/host.js';
import { installClaude, runClaude, type Turn } from './rig/index.js';

beforeAll(async () => void (await Promise.all([installClaude(), installGemini()])));

const DONE = { text: 'Done.' };
const select = (intent_id: string) => ({ tool: 'mcp__orch__select_active_intent', input: { intent_id } });
const edit = (repo: Repo, old_string: string) => [
  read(repo, 'shared.txt'),
  { tool: 'Edit', input: { file_path: repo.path('shared.txt'), old_string, new_string: 'changed' } },
];
const claude = (repo: Repo, main: Turn[], more = {}) =>
  runClaude({ project: repo.root, script: { main }, args, ...more });

it('tells a client that another has changed the file in another work tree, and who holds the intent', async () => {
  const repo = governed();
  const tree = workTree(repo, 'tokens');
  tree.orch('init', '--host', 'claude', '--host', 'gemini');
  const results: string[] = [];
  const meanwhile = async () => {
    const main = [select('AUTH'), ...edit(tree, 'two'), { tool: 'mcp__orch__who' }, DONE];
    const { lanes } = await claude(tree, main);
    results.push(...lanes.main.requests.slice(1).map(({ news }) => news));
    const write = { tool: 'write_file', input: { file_path: 'shared.txt', content: 'gemini\n' } };
    const other = await runGemini({
      project: tree.root,
      env: { ORCH_INTENT: 'BILL' },
      script: { main: [write, DONE] },
    });
    results.push(other.lanes.main.requests.at(-1).news);
    return DONE;
  };
  await claude(repo, [select('AUTH'), ...edit(repo, 'one'), meanwhile], { timeoutMs: 240_000 });
  const [selected, , edited, listed, written] = results;
  expect(selected).toMatch(/Also held by claude session \S+ on branch main\./);
  for (const told of [edited, written])
    expect(told).toContain('has also changed shared.txt on branch main, under intent AUTH');
  expect(listed).toMatch(/tokens · AUTH.*main · AUTH/s);
  expect([tree.read('shared.txt'), who(repo)]).toEqual(['gemini\n', []]);
}, 300_000);

it('briefs the model after a resume, and after a compaction', async () => {
  const repo = governed({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'auth/a.test.js': "require('node:test')('tokens expire', () => { throw new Error('no'); });\n",
  });
  const { home } = repo;
  const first = await claude(repo, [select('AUTH'), ...edit(repo, 'one'), bash('npm test'), DONE], { home });
  const resume = { home, args: [...args, '--resume', first.sessionId] };
  const BRIEF = /- Intent: AUTH \(Rotate tokens\)\n- Changed: shared.txt\n- Failing: "npm test".*tokens expire/g;
  expect(first.lanes.main.saw).not.toMatch(BRIEF);
  expect((await claude(repo, [DONE], resume)).lanes.main.saw.match(BRIEF)).toHaveLength(1);
  await claude(repo, [{ text: '<summary>Scripted.</summary>' }], { ...resume, prompt: '/compact' });
  expect(repo.events('session.started').at(-1).source).toBe('compact');
  // With the brief off, the next resume shows only what the compaction left.
  repo.configure({ middleware: { brief: { enabled: false } } });
  const { saw } = (await claude(repo, [DONE], resume)).lanes.main;
  expect(saw).toContain('Scripted.');
  expect(saw.match(BRIEF)).toHaveLength(1);
}, 300_000);

it.each([
  ['with its server', []],
  ['without one', ['--strict-mcp-config']],
])('drops a client that is killed, %s', async (_, more) => {
  const repo = governed();
  const killIt = async () => {
    const [id] = liveIds(repo);
    process.kill(presenceOf(repo.project, id).owner.host.pid, 'SIGKILL');
    await until(() => liveIds(repo).length === 0);
    return DONE;
  };
  const { exitCode } = await claude(repo, [read(repo, 'shared.txt'), killIt], { args: [...args, ...more] });
  expect([exitCode, repo.events('session.ended'), repo.json('who')]).toEqual([1, [], []]);
});
