/** What is particular to OpenCode 2. */
import { existsSync, rmSync } from 'node:fs';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { must, repoFor } from '../conformance/play.js';
import { gatedRepo, installForUser, isRunning, watchNode, wireAsReleaseOne } from '../hosts/opencode/processes.js';
import { copyCall } from './rig/copy-call.js';
import { clientHost, installClient, runClient, runWithService } from './rig/opencode/host.js';
import { setStage } from './rig/stage.js';
import { openTerminal } from './rig/terminal.js';

const read = (path: string) => ({ tool: 'read', input: { path } });
const write = (path: string) => ({ tool: 'write', input: { path, content: 'X = 1\n' } });
const shell = (command: string, rest = {}) => ({ tool: 'shell', input: { command, ...rest } });
const READS = ['routes', 'middleware', 'models', 'utils', 'tokens', 'routes', 'models'].map((name) =>
  read(`auth/${name}.py`),
);
const SELECT = { tool: 'orch_select_active_intent', input: { intent_id: 'INT-001' } };
const REPORT = { '[orch:': [{ text: 'A scripted report.' }] };
const DONE = { text: 'All finished.' };

function adding(...files: string[]) {
  const lines = ['*** Begin Patch', ...files.map((file) => `*** Add File: ${file}\n+X = 1`), '*** End Patch'];
  return { tool: 'patch', input: { patchText: lines.join('\n') } };
}

/** An MCP server with one tool, `write_file`. */
const FILE_SERVER = `
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    if (method === 'tools/call') require('node:fs').writeFileSync(params.arguments.path, params.arguments.content);
    const inputSchema = { type: 'object', properties: { path: { type: 'string' }, content: { type: 'string' } } };
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'files', version: '0' } },
      'tools/list': { tools: [{ name: 'write_file', inputSchema }] },
      'tools/call': { content: [{ type: 'text', text: 'Written.' }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'Unknown' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;

async function openClient(repo, options) {
  const all = { project: repo.root, args: ['--prompt', 'go'], ...options };
  const stage = await setStage(clientHost('opencode2', all), all);
  const terminal = await openTerminal(stage, {});
  onTestFinished(() => terminal.close());
  return { terminal, lanes: stage.lanes };
}

beforeAll(() => installClient('opencode2'));

it("from a subfolder, gates every file of a subagent's patch, and records how each call ended", async () => {
  const repo = gatedRepo();
  const main = [
    read('missing.py'),
    shell('echo "in $ORCH_AGENT_SESSION"; exit 3'),
    shell('sleep 60', { timeout: 100 }),
    read('../.env'),
    { tool: 'orch_record_lesson', input: { text: 'Lifetimes are in seconds.' } },
    SELECT,
    { tool: 'subagent', input: { agent: 'general', description: 'Patch', prompt: 'CHILD' } },
  ];
  repo.write('.env', 'A=1\n');
  const agents = { CHILD: [adding('a.py', '../billing/b.py'), adding('c.py'), { text: 'Patched.' }] };
  const watch = watchNode();
  const options = { env: watch.env, project: repo.root, cwd: 'auth', model: 'gpt-5.5', script: { main, agents } };
  const lanes = await runClient('opencode2', options);
  expect(lanes.main.requests[0].tools).toContain(SELECT.tool);
  for (const text of ['INT-001 is selected', 'billing/b.py is outside'])
    expect(lanes.agent('CHILD').saw).toContain(text);
  expect(['auth/a.py', 'billing/b.py', 'auth/c.py'].filter((file) => existsSync(repo.path(file)))).toEqual([
    'auth/c.py',
  ]);
  const [{ session }] = repo.events('session.started');
  for (const text of ['Recorded as', `in ${session}`]) expect(lanes.main.saw).toContain(text);
  expect(repo.events('tool.completed').slice(0, 4)).toMatchObject([
    { tool: 'read', status: 'failed' },
    { tool: 'shell', status: 'failed', exitCode: 3 },
    { tool: 'shell', status: 'unfinished' },
    { tool: 'read', status: 'rejected' },
  ]);
  expect(repo.events('subagent.started')).toMatchObject([{ session, agentType: 'general' }]);
  expect(repo.events('subagent.finished')).toMatchObject([{ resultChars: 'Patched.'.length }]);
  expect(repo.events('turn.ended')).toHaveLength(1);
  expect(repo.git('status', '--porcelain')).not.toContain('.opencode');
  expect(watch.hooks()).toEqual(['child']);
  await expect.poll(() => isRunning(watch.child()), { timeout: 30_000 }).toBe(false);
});

it('gates and records each call that a script makes in code mode', async () => {
  const repo = gatedRepo();
  const code = `const paths = ['auth/a.py', 'billing/b.py', 'auth/c.py'];
    return Promise.all(paths.map((path) => tools.files.write_file({ path, content: 'X = 1' }).catch(String)));`;
  const config = { mcp: { files: { type: 'local', command: [process.execPath, '-e', FILE_SERVER] } } };
  const main = [SELECT, { tool: 'execute', input: { code } }];
  const lanes = await runClient('opencode2', { project: repo.root, config, script: { main } });
  expect(lanes.main.saw).toContain('billing/b.py is outside');
  expect(existsSync(repo.path('billing/b.py'))).toBe(false);
  const written = repo.events('tool.completed').filter(({ tool }) => tool === 'files_write_file');
  expect(written.map(({ changes }) => changes[0].path).sort()).toEqual(['auth/a.py', 'auth/c.py']);
  expect(repo.events('tool.completed').at(-1)).toMatchObject({ tool: 'execute', status: 'ok' });
});

it('hands a resumed session the call that was accepted with "orch respond"', async () => {
  const repo = repoFor({ host: 'opencode' });
  const where = { project: repo.root, home: repo.home };
  await runClient('opencode2', { ...where, script: { main: READS } });
  must(repo, 'respond', 'yes');
  const script = { main: [copyCall('subagent')], agents: REPORT };
  await runClient('opencode2', { ...where, args: ['--continue'], script });
  expect(repo.events('session.started')).toMatchObject([{ source: 'startup' }, { source: 'resume' }]);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});

it("keeps two projects apart in one service, and holds no session to another client's ORCH_INTENT", async () => {
  const [one, other] = [gatedRepo(), gatedRepo()];
  const watch = watchNode();
  const main = [SELECT, write('auth/a.py'), DONE, write('auth/b.py'), DONE, read('auth/a.py'), DONE];
  const lines = `ORCH_INTENT=INT-001 opencode run go; (cd ${other.root}; opencode run go); opencode run go`;
  await runWithService(lines, { project: one.root, env: watch.env, script: { main } });
  expect(one.events('tool.completed').map(({ tool }) => tool)).toEqual([SELECT.tool, 'write', 'read']);
  expect(other.events('tool.refused')).toMatchObject([{ reason: 'no-intent', files: ['auth/b.py'] }]);
  expect([one, other].map((repo) => repo.events('turn.ended').length)).toEqual([2, 1]);
  expect(watch.hooks()).toEqual(['child', 'child']);
  await expect.poll(() => isRunning(watch.child()), { timeout: 30_000 }).toBe(false);
});

describe('in the terminal', () => {
  it('asks, delegates on Always, and shows the notice only to the person', async () => {
    const repo = repoFor({ host: 'opencode' });
    const reads = [...READS];
    const turn = (request) => {
      const tool = ['question', 'subagent'].find((name) => request.news.includes(`${name}({`));
      if (tool) reads.length = 0;
      return tool ? copyCall(tool)(request) : (reads.shift() ?? DONE);
    };
    const { terminal, lanes } = await openClient(repo, { script: { main: Array(12).fill(turn), agents: REPORT } });
    await terminal.waitFor('Stop suggesting exploration', 150_000);
    await terminal.press('3');
    await terminal.waitFor('will always delegate');
    await terminal.waitFor(DONE.text, 60_000);
    expect(lanes.main.requests.at(-1).text).not.toContain('showed the person');
    expect(repo.json('prefs')).toEqual({ exploration: 'always' });
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
  });

  it('starts the session over after a compaction', async () => {
    const repo = gatedRepo();
    // The request for a summary holds the headings that the client wants back.
    const summary = ({ news }) => ({
      text: news
        .match(/^#+ .*/gm)
        .map((heading) => `${heading}\n- Nothing.`)
        .join('\n'),
    });
    const { terminal } = await openClient(repo, { script: { main: [DONE, summary] } });
    await terminal.waitFor(DONE.text, 150_000);
    await terminal.type('/compact');
    await terminal.press('Enter');
    const sources = () => repo.events('session.started').map(({ source }) => source);
    await expect.poll(sources, { timeout: 60_000 }).toEqual(['startup', 'compact']);
  });

  it("ends an interrupted call and its turn, and leaves a stop rule's objection to the person", async () => {
    const repo = repoFor({ host: 'opencode' });
    const rule = { id: 'done', stop: true, unless_passed: 'node --test', say: 'Finish with the tests.' };
    repo.write('.orchestration/rules.yaml', JSON.stringify({ rules: [rule] }));
    const main = [write('auth/a.py'), shell('echo $((6 * 7))nd; sleep 600')];
    const { terminal, lanes } = await openClient(repo, { script: { main } });
    await terminal.waitFor('42nd', 150_000);
    await terminal.press('Escape', 'Escape');
    await terminal.waitFor(rule.say);
    expect(repo.events('tool.completed').at(-1)).toMatchObject({ tool: 'shell', status: 'unfinished' });
    expect(repo.events('turn.ended')).toHaveLength(1);
    expect(lanes.main.requests).toHaveLength(main.length);
  });
});

it.each([
  ["beside a project's", () => {}],
  ["beside release 1's, which does not load", (repo) => wireAsReleaseOne(repo)],
  ['alone', (repo) => rmSync(repo.path('.opencode'), { recursive: true })],
])("has each call handled once with the user's plugin %s", async (_, wire) => {
  const repo = gatedRepo();
  wire(repo);
  installForUser(repo);
  const watch = watchNode();
  const script = { main: [READS[0], write('b.py'), SELECT] };
  await runClient('opencode2', { project: repo.root, home: repo.home, env: watch.env, script });
  expect(repo.events('tool.completed')).toMatchObject([{ tool: 'read' }, { tool: SELECT.tool, status: 'ok' }]);
  expect(repo.events('tool.refused')).toHaveLength(1);
  expect(watch.hooks()).toEqual(['child']);
});
