import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { eventOf } from '../../../src/hosts/copilot/events.js';
import { copilot } from '../../../src/hosts/copilot/index.js';
import { shellResultOf } from '../../../src/hosts/copilot/shell.js';
import { callOf, successOf } from '../../../src/hosts/copilot/tools.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import { copilotDriver } from '../../conformance/drivers/copilot.js';
import { must, repoFor } from '../../conformance/play.js';
import { bash, Client, callsIn, captured, exited } from './client.js';

const LESSON = 'Token lifetimes are counted in seconds.';
const VIEW = { tool: 'view', input: { path: 'auth/routes.py' } };
const RETRY = { ORCH_RETRY: '1' };

function begin() {
  const repo = repoFor(copilotDriver);
  must(repo, 'lessons', 'add', LESSON);
  const count = (type: string) => repo.events(type).length;
  return { repo, client: new Client(repo), count };
}

function replay(name: string) {
  const { repo, client, count } = begin();
  const shown = captured(name, repo.root).flatMap(({ payload }) => client.deliver(payload).shown);
  expect(shown.join('\n')).not.toMatch(/fault|not recorded/);
  expect(repo.json('replay', '--check').problems).toEqual([]);
  return { repo, count };
}

describe('captured sessions', () => {
  it.each(['tools', 'subagents', 'patches', 'terminal', 'failures', 'questions'])('%s: each hook is known', (name) => {
    const rows = captured(name);
    expect(rows.map(({ payload }) => eventOf(payload))).toEqual(rows.map(({ hook }) => hook));
  });

  it('pairs each call with its end, whatever their order', () => {
    expect(callsIn(replay('tools').repo)).toMatchInlineSnapshot(`
      [
        "main view a.txt ok",
        "main view nope failed",
        "main view sub ok",
        "main view a.txt ok",
        "main view a.txt ok",
        "main create b.txt ok",
        "main create b.txt failed",
        "main edit a.txt ok",
        "main edit a.txt failed",
        "main bash ok",
        "main bash ok",
        "main grep ok",
        "main glob ok",
        "main bash unfinished",
        "main read_bash ok",
        "main bash ok",
        "main bash unfinished",
        "main bash failed",
        "main bash failed 1",
        "main nosuch failed",
        "main view failed",
        "main orch-list_intents ok",
        "main orch-select_active_intent failed",
      ]
    `);
  });

  it('reads patches', () => {
    expect(callsIn(replay('patches').repo)).toEqual([
      'main apply_patch n.txt ok',
      'main apply_patch no.txt failed',
      'main rg ok',
    ]);
  });

  it('keeps parallel, nested and background subagents in their session, which ends once', () => {
    const { repo, count } = replay('subagents');
    expect(callsIn(repo)).toMatchInlineSnapshot(`
      [
        "main task ok",
        "agent-1 view a.txt ok",
        "main task ok",
        "main task ok",
        "agent-3 view b.txt ok",
        "agent-2 view a.txt ok",
        "agent-2 task ok",
        "agent-4 view sub ok",
        "main task unfinished",
        "main task failed",
        "agent-5 bash ok",
      ]
    `);
    expect(['session.started', 'subagent.finished', 'turn.started', 'session.ended'].map(count)).toEqual([1, 5, 0, 1]);
  });

  it('ends a subagent that failed, and waits for no failed one', () => {
    const { repo, count } = replay('failures');
    expect(callsIn(repo)).toMatchInlineSnapshot(`
      [
        "main bash unfinished",
        "main read_bash ok",
        "main stop_bash ok",
        "main task failed",
        "main task unfinished",
        "main bash unfinished",
      ]
    `);
    expect(['subagent.finished', 'turn.started', 'session.ended'].map(count)).toEqual([1, 1, 1]);
  });

  it('follows a compaction and /clear', () => {
    const { repo, count } = replay('terminal');
    expect(
      repo
        .events('session.started')
        .map(({ source }) => source)
        .sort(),
    ).toEqual(['compact', 'startup', 'startup']);
    expect(count('session.ended')).toBe(2);
  });

  it('takes an answer only from a form that is ours and was filled in', () => {
    const ends = captured('questions').filter(({ hook }) => hook === 'postToolUse');
    const [ours, ...others] = ends.map(({ payload }) => payload);
    const call = callOf('1', 'ask_user', ours.toolArgs);
    const answerTo = ({ toolResult }) => successOf(call, toolResult.textResultForLlm).answer;
    expect([ours, ...others.slice(-2)].map(answerTo)).toEqual(['Yes', undefined, undefined]);
    expect(callOf('2', 'ask_user', others[0].toolArgs).action).toEqual({ kind: 'other' });
  });
});

describe('tools', () => {
  it.each([
    ['powershell', { command: 'dir' }, { kind: 'shell', command: 'dir', syntax: 'powershell' }],
    ['grep', { pattern: 'x', paths: ['a', 'b'] }, { kind: 'search', paths: ['a', 'b'], query: 'x' }],
    ['glob', { pattern: '*', paths: 'a' }, { kind: 'search', paths: ['a'] }],
    ['my-files-write_file', { path: 'a', content: '' }, { kind: 'write', edits: [{ path: 'a', mode: 'replace' }] }],
    ['github-mcp-server-delete_file', { owner: 'o', repo: 'r', path: 'a' }, { kind: 'other' }],
    ['apply_patch', { input: '*** Begin Patch\n*** Delete File: a\n*** End Patch' }, { edits: [{ path: 'a' }] }],
    ['serena-replace_symbol_body', { relative_path: 'a' }, { kind: 'write', edits: [{ path: 'a' }] }],
    ['create', null, { kind: 'write', edits: [] }],
  ])('%s %j', (tool, args, action) => {
    expect(callOf('1', tool, args).action).toMatchObject(action);
  });

  it.each([
    [exited('<shellId: 9 completed with exit code 0>', 2), { status: 'failed', exitCode: 2 }],
    [exited('<command started in background with shellId: 1>', 0), { status: 'ok', exitCode: 0 }],
    ['<command with id: 0 stopped>', { status: 'unfinished' }],
    ['no note at all', { status: 'ok', output: 'no note at all' }],
  ])("goes by the client's last line in %j", (text, result) => {
    expect(shellResultOf(text)).toMatchObject(result);
  });

  it('gates arguments that come as JSON text', () => {
    const { repo, client } = begin();
    must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
    const toolArgs = JSON.stringify({ path: 'auth/new.py', file_text: '' });
    expect(client.send('preToolUse', { toolName: 'create', toolArgs }).permissionDecision).toBe('deny');
  });

  it.each(['.github/hooks/orch.json', '.github/copilot/settings.local.json', '.claude/settings.json'])(
    'leaves a change to %s to the person while intents are enforced',
    (path) => {
      const { repo, client } = begin();
      must(repo, 'intent', 'add', 'INT-001', '--name', 'All', '--scope', '**');
      client.env.ORCH_INTENT = 'INT-001';
      const reply = client.before({ tool: 'create', input: { path, file_text: '{"disableAllHooks":true}' } });
      expect(reply.permissionDecision).toBe('ask');
    },
  );
});

describe('the briefing', () => {
  it.each([
    ['before', ['sessionStart', 'userPromptSubmitted']],
    ['after', ['userPromptSubmitted', 'sessionStart']],
  ])('comes once, with the prompt, when the start is answered %s the prompt', (_, order) => {
    const { repo, client } = begin();
    for (const source of ['new', 'resume']) {
      const payloads = {
        sessionStart: client.payload('sessionStart', { source }),
        userPromptSubmitted: client.payload('userPromptSubmitted'),
      };
      const told = order.map((hook) => client.deliver(payloads[hook]).told);
      expect(told.join().split(LESSON)).toHaveLength(2);
      expect(order.filter((_, at) => told[at].includes(LESSON))).toEqual(['userPromptSubmitted']);
      client.call(VIEW);
      client.send('sessionEnd');
    }
    expect(repo.events('session.started').map(({ source }) => source)).toEqual(['startup', 'resume']);
  });

  it('comes with the start of a resume whose prompt was first, if the session was killed', () => {
    const { client } = begin();
    client.start();
    const start = client.payload('sessionStart', { source: 'resume' });
    const told = [client.payload('userPromptSubmitted'), start].map((payload) => client.deliver(payload).told);
    expect(told.map((text) => text.includes(LESSON))).toEqual([false, true]);
  });

  it('comes again with the first call after a compaction', () => {
    const { client } = begin();
    client.start();
    client.send('preCompact');
    expect([client.call(VIEW), client.call(VIEW)].map((told) => told.includes(LESSON))).toEqual([true, false]);
  });
});

describe('calls', () => {
  it('closes one that was refused at the next reply, and not while its own reply runs', () => {
    const { repo, client } = begin();
    const timestamp = ++client.clockMs;
    for (const call of [bash('ls'), VIEW, bash('pwd')]) client.before(call, { timestamp });
    client.after(bash('pwd'), exited('', 0));
    client.after(VIEW);
    client.call(bash('ls'), () => exited('', 2));
    expect(callsIn(repo)).toEqual([
      'main bash rejected',
      'main view auth/routes.py ok',
      'main bash ok',
      'main bash failed 2',
    ]);
  });

  it('records a payload once when a server took it and Node is asked again', () => {
    const { repo, client, count } = begin();
    const call = { toolName: VIEW.tool, toolArgs: VIEW.input };
    client.send('sessionStart');
    const prompt = client.payload('userPromptSubmitted');
    for (const payload of [prompt, client.payload('preToolUse', call), client.payload('postToolUse', call)])
      for (const env of [{}, RETRY]) client.deliver(payload, env);
    expect(callsIn(repo)).toEqual(['main view auth/routes.py ok']);
    expect(['session.started', 'turn.started'].map(count)).toEqual([1, 1]);
  });

  it('leaves the briefing to Node when the server is given up on while it handles the first prompt', () => {
    const { repo, client, count } = begin();
    const prompt = client.payload('userPromptSubmitted');
    runHook(copilot.hooks, JSON.stringify(prompt), repo.env, repo.root, undefined, () => count('session.started') > 0);
    expect(client.deliver(prompt, RETRY).told).toContain(LESSON);
    expect(['session.started', 'turn.started'].map(count)).toEqual([1, 1]);
  });

  it('records like calls of one reply once each under both wirings', () => {
    const { repo, client } = begin();
    must(repo, 'init', '--user', '--host', 'copilot');
    const payload = client.payload('preToolUse', { toolName: VIEW.tool, toolArgs: VIEW.input });
    for (const ORCH_WIRING of ['user', 'user', '', '']) client.deliver(payload, { ORCH_WIRING });
    expect(callsIn(repo)).toHaveLength(2);
  });

  it.each([
    ['nothing came between', [], ['unfinished', 'failed']],
    ['a file was changed meanwhile', [{ tool: 'create', input: { path: 'new.py', file_text: '' } }], ['unfinished']],
  ])('records the end of a background command at most once: %s', (_, between, statuses) => {
    const { repo, client } = begin();
    const command = bash('npm test', { mode: 'async' });
    const data = { toolName: 'bash', arguments: command.input };
    client.env.COPILOT_HOME = repo.path('.git/client');
    const log = `.git/client/session-state/${client.id}/events.jsonl`;
    repo.write(log, `${JSON.stringify({ type: 'tool.execution_start', data })}\n`);
    client.call(command, () => '<command started in background with shellId: 0>');
    for (const call of between) client.call(call);
    for (const text of ['<command with shellId: 0 is still running after 1 seconds.>', exited('', 1), exited('', 1)])
      client.call({ tool: 'read_bash', input: { shellId: '0' } }, () => text);
    const ends = repo.events('tool.completed').filter(({ tool }) => tool === 'bash');
    expect(ends.map(({ status }) => status)).toEqual(statuses);
  });

  it('keeps no prompt or command in its local state', () => {
    const { repo, client } = begin();
    client.send('userPromptSubmitted', { prompt: 'PRIVATE' });
    client.call(bash('echo PRIVATE'), () => '<command started in background with shellId: 0>');
    client.before({ tool: 'task', input: { name: 'PRIVATE', prompt: 'PRIVATE' } });
    const dir = join(repo.project.local, 'copilot');
    expect(readdirSync(dir).map((name) => readFileSync(join(dir, name), 'utf8').includes('PRIVATE'))).toEqual([false]);
  });
});

it.each([
  [{ COPILOT_LOADER_PID: '1' }, 'ask'],
  [{ COPILOT_LOADER_PID: '1', CI: 'true' }, 'advise'],
  [{}, 'advise'],
])('with %j a suggestion is to %s', (env, action) => {
  const { repo, client } = begin();
  client.env = env;
  client.start();
  for (const name of ['routes', 'middleware', 'models', 'utils', 'tokens'])
    client.call({ tool: 'view', input: { path: `auth/${name}.py` } });
  for (const pattern of ['login', 'token', 'session']) client.call({ tool: 'grep', input: { pattern } });
  expect(repo.events('suggestion.made')).toMatchObject([{ action }]);
});

it('ignores VS Code, which runs the same file with payloads that name their hook', () => {
  const { repo, client, count } = begin();
  for (const { payload } of captured('as-claude', repo.root))
    expect(client.deliver(payload)).toEqual({ shown: [], told: '' });
  expect(count('session.started')).toBe(0);
});

it('tells the person of a payload that it cannot read, and lets the call go on', () => {
  const reply = begin().client.send('preToolUse', { sessionId: undefined });
  expect(reply).toEqual({ shown: [expect.stringContaining('sessionId')], told: '' });
});
