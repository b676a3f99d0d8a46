import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { copilotDriver } from '../conformance/drivers/copilot.js';
import { must, repoFor } from '../conformance/play.js';
import { bash, callsIn } from '../hosts/copilot/client.js';
import type { Repo } from '../support/repo.js';
import { type CopilotOptions, installCopilot, openCopilot, runCopilot } from './rig/copilot/host.js';
import { copyCall } from './rig/copy-call.js';
import type { ToolCall } from './rig/script.js';

const LESSON = 'Token lifetimes are counted in seconds.';
const CHECK = 'node --test check.test.mjs';
const view = (repo: Repo, name: string) => ({ tool: 'view', input: { path: repo.path(`auth/${name}.py`) } });
const task = (prompt: string, more = {}) => ({
  tool: 'task',
  input: { name: 'survey', description: 'Survey', agent_type: 'general-purpose', prompt, ...more },
});
const breakCheck = (repo: Repo) => ({
  tool: 'edit',
  input: { path: repo.path('auth/tokens.py'), old_str: 'LIFETIME = 60', new_str: 'LIFETIME = 600' },
});

beforeAll(async () => void (await installCopilot()));

async function open(repo: Repo, options: Omit<CopilotOptions, 'project'>) {
  const terminal = await openCopilot({ project: repo.root, home: repo.home, ...options });
  onTestFinished(terminal.close);
  await terminal.waitFor('/ commands', 90_000);
  async function submit(text: string, answer: string) {
    await terminal.type(text);
    await terminal.press('Enter');
    return terminal.waitFor(answer, 60_000);
  }
  return { ...terminal, submit };
}

it('tells repeated, parallel, nested and background calls apart, once each under both wirings', async () => {
  const repo = repoFor(copilotDriver);
  must(repo, 'init', '--user', '--host', 'copilot');
  must(repo, 'lessons', 'add', LESSON);
  const record = { tool: 'orch-record_lesson', input: { text: 'Routes check the token first.' } };
  const routes = view(repo, 'routes');
  const { lanes } = await runCopilot({
    project: repo.root,
    home: repo.home,
    cwd: 'auth',
    script: {
      main: [
        [routes, routes, view(repo, 'none')],
        [task('OUTER'), bash('exit 3')],
        task('LATER', { mode: 'background' }),
      ],
      agents: {
        OUTER: [task('INNER'), record],
        INNER: [view(repo, 'models')],
        LATER: [() => vi.waitUntil(() => repo.events('turn.ended')[0], 60_000).then(() => view(repo, 'utils'))],
      },
    },
  });
  const ownCalls = callsIn(repo).filter((line) => !line.includes('read_agent'));
  expect(ownCalls).toEqual([
    ...['main view auth/routes.py ok', 'main view auth/routes.py ok', 'main view auth/none.py failed'],
    ...['main task ok', 'main bash failed 3', 'agent-1 task ok', 'agent-2 view auth/models.py ok'],
    ...['agent-1 orch-record_lesson ok', 'main task unfinished', 'agent-3 view auth/utils.py ok'],
  ]);
  for (const type of ['session.started', 'turn.started', 'session.ended']) expect(repo.events(type)).toHaveLength(1);
  expect(repo.events('subagent.finished')).toHaveLength(3);
  for (const lane of [lanes.main, lanes.agent('INNER')]) expect(lane.saw.split(LESSON)).toHaveLength(2);
  expect(JSON.stringify(repo.events())).toContain(record.input.text);
});

it('records the outcome of a check that ran in the background, and of one with long output', async () => {
  const repo = repoFor(copilotDriver);
  const main = [
    breakCheck(repo),
    bash(CHECK, { mode: 'async', shellId: 'tests' }),
    { tool: 'read_bash', input: { shellId: 'tests', delay: 120 } },
    bash(`seq 50000; ${CHECK}`),
  ];
  const { lanes } = await runCopilot({ project: repo.root, script: { main } });
  expect(lanes.main.results[3].text).toContain('Output too large');
  const failed = { exitCode: 1, checks: [{ outcome: 'failed', failing: [expect.stringContaining('last an hour')] }] };
  expect(repo.events('tool.completed').filter(({ tool }) => tool === 'bash')).toMatchObject([
    { status: 'unfinished' },
    failed,
    failed,
  ]);
});

it("records the end of a background command that is quicker than the client's log", async () => {
  const repo = repoFor(copilotDriver);
  const main = [1, 2, 3].flatMap((code) => [
    bash(`exit ${code}`, { mode: 'async', shellId: `s${code}` }),
    { tool: 'read_bash', input: { shellId: `s${code}`, delay: 120 } },
  ]);
  await runCopilot({ project: repo.root, script: { main } });
  expect(repo.events('tool.completed').flatMap(({ exitCode }) => exitCode ?? [])).toEqual([1, 2, 3]);
});

it("takes autopilot's nudge for no new turn", async () => {
  const repo = repoFor(copilotDriver);
  const args = ['--allow-all', '--autopilot', '--max-autopilot-continues', '1'];
  const { lanes } = await runCopilot({ project: repo.root, args, script: { main: [] } });
  expect([lanes.main.requests.length, repo.events('turn.started').length]).toEqual([2, 1]);
});

it('asks the person in the terminal, and delegates on Always', async () => {
  const repo = repoFor(copilotDriver);
  const left: ToolCall[] = ['routes', 'middleware', 'models', 'utils', 'tokens'].map((name) => view(repo, name));
  for (const pattern of ['login', 'token', 'session']) left.push({ tool: 'grep', input: { pattern } });
  const turn = (request) => {
    const tool = ['ask_user', 'task'].find((name) => request.news.includes(`${name}({`));
    if (!tool) return left.shift() ?? { text: 'All finished.' };
    left.length = 0;
    const call = copyCall(tool)(request);
    return tool === 'task' ? call : { tool, input: { ...call.input, message: 'Reworded by the model' } };
  };
  const terminal = await open(repo, { script: { main: Array(12).fill(turn), agents: { '[orch:': [left[0]] } } });
  const screen = await terminal.submit('go', 'Delegate this once');
  for (const text of ['orch suggests a subagent', 'Delegate it to a subagent?']) expect(screen).toContain(text);
  await terminal.press('Down', 'Down', 'Enter');
  await terminal.waitFor('All finished.', 60_000);
  expect(repo.json('replay').preferences).toEqual({ exploration: 'always' });
  const [{ agent }] = repo.events('subagent.started');
  expect(repo.events('delegation.started')).toMatchObject([{ subagent: agent }]);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});

it('leaves a rule to the person, keeps the lessons past an interruption and a compaction, and ends', async () => {
  const repo = repoFor(copilotDriver);
  must(repo, 'lessons', 'add', LESSON);
  const rules = [{ id: 'folders', run: 'mkdir', mode: 'ask', say: 'New folders need a review.' }];
  repo.write('.orchestration/rules.yaml', JSON.stringify({ rules }));
  const main = [breakCheck(repo), bash('mkdir yes'), bash('mkdir no'), bash('touch unapproved')];
  const replies = ['Second.', 'A summary.', 'Third.'].map((text) => ({ text }));
  const args = ['--allow-tool=write', '--allow-tool=shell(mkdir)'];
  const terminal = await open(repo, { args, script: { main: [...main, ...replies] } });
  await terminal.submit('go', 'The rule "folders"');
  await terminal.press('Enter');
  await terminal.waitFor('matches "mkdir no"');
  await terminal.press('Escape');
  await terminal.waitFor('Do you want to run this command?');
  await terminal.press('Escape');
  await terminal.waitFor('Operation cancelled');
  await terminal.submit('again', 'Second.');
  expect(terminal.lanes.main.requests.at(-1).text).toContain(LESSON);
  await vi.waitUntil(() => repo.events('turn.ended')[0], 60_000);
  expect(callsIn(repo)).toEqual([
    'main edit auth/tokens.py ok',
    'main bash ok',
    'main bash rejected',
    'main bash unapproved rejected',
  ]);

  await terminal.submit('/compact', 'Compaction completed');
  await terminal.submit('on', 'Third.');
  const { news } = terminal.lanes.main.requests.at(-1);
  for (const text of [LESSON, 'auth/tokens.py']) expect(news).toContain(text);
  await terminal.submit('/exit', 'Resume');
  await vi.waitUntil(() => repo.events('session.ended')[0], 60_000);

  const { lanes } = await runCopilot({
    project: repo.root,
    home: repo.home,
    args: ['--continue'],
    script: { main: [] },
  });
  expect(lanes.main.requests[0].news).toContain('auth/tokens.py');
  expect(repo.events('session.started').map(({ source }) => source)).toEqual(['startup', 'compact', 'resume']);
});
