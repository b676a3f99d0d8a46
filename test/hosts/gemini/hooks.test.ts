import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SAMPLE_FILES } from '../../../src/entry/demo/sample.js';
import { gemini } from '../../../src/hosts/gemini/index.js';
import { callOf, resultOf } from '../../../src/hosts/gemini/tools.js';
import { HOOK, Repo } from '../../support/repo.js';
import { CAPTURED, Client, shellOutput } from './client.js';

const FILES = ['routes', 'middleware', 'models', 'utils', 'tokens'].map((name) => `auth/${name}.py`);
const TASK = { agent_name: 'generalist', prompt: 'Look around' };

function started(options = {}, prepare = (_: Repo): unknown => undefined) {
  const repo = Repo.create(SAMPLE_FILES);
  prepare(repo);
  const client = new Client(repo);
  return { repo, client, opening: client.start(options) };
}

function explore(client: Client) {
  const reads = FILES.map((file) => client.read(file));
  return [...reads, ...['login', 'token', 'user'].map((pattern) => client.call('grep_search', { pattern }))].join('\n');
}

const ids = (repo: Repo, type: string) => repo.events(type).map(({ callId }) => callId);
const handed = (tool: string, told: string) => JSON.parse(new RegExp(`${tool}\\((\\{.*\\})\\)`).exec(told)?.[1] ?? '');

function chatLists(client: Client, calls: [string, object][]) {
  const toolCalls = calls.map(([name, args]) => ({ name, args, status: 'scheduled' }));
  const { timestamp } = client.payload('AfterAgent');
  writeFileSync(client.chat, `${JSON.stringify({ id: 'reply', timestamp, type: 'gemini', toolCalls })}\n`);
}

describe('pairing', () => {
  it('records the captured session, each call with its end and its agent', () => {
    const repo = Repo.create({ 'src/a.ts': 'export const a = 1;\n' });
    for (const payload of CAPTURED) new Client(repo).deliver({ ...payload, cwd: repo.root });
    expect(repo.events('tool.completed').map(({ tool, status, agent }) => [tool, status, !!agent].join(' '))).toEqual([
      'read_file ok false',
      'read_file failed false',
      'grep_search ok false',
      'glob ok false',
      'run_shell_command ok false',
      'run_shell_command failed false',
      'mcp_orch_select_active_intent ok false',
      'replace ok false',
      'write_file ok false',
      'read_file ok true',
      'complete_task ok true',
      'write_file rejected true',
      'invoke_agent ok false',
    ]);
    expect(ids(repo, 'tool.completed').sort()).toEqual(ids(repo, 'tool.requested').sort());
    expect(repo.json('replay', '--check').problems).toEqual([]);
  });

  it('records a repeated call again, even with the same time, and a payload delivered twice once', () => {
    const { repo, client } = started();
    const call = { tool_name: 'read_file', tool_input: { file_path: FILES[0] } };
    const [before, after] = ['BeforeTool', 'AfterTool'].map((event) => client.payload(event, call));
    for (const payload of [before, before, after, after, before, after]) client.deliver(payload);
    expect(new Set(ids(repo, 'tool.requested')).size).toBe(2);
    expect(ids(repo, 'tool.completed')).toEqual(ids(repo, 'tool.requested'));
  });

  it('pairs parallel calls whose hooks run at once and end in another order', async () => {
    const { repo, client } = started();
    const files = [...FILES.slice(0, 3), FILES[0]];
    const hooks = files.map((file_path) => {
      const hook = spawn(process.execPath, [HOOK, 'gemini'], { cwd: repo.root, env: repo.env });
      hook.stdin.end(JSON.stringify(client.payload('BeforeTool', { tool_input: { file_path } })));
      return once(hook, 'exit');
    });
    await Promise.all(hooks);
    for (const file_path of files.toReversed()) client.after('read_file', { file_path }, file_path);
    const lengths = repo.events('tool.requested').map(({ callId, files }) => [callId, files[0].length]);
    const ends = repo.events('tool.completed').map(({ callId, resultChars }) => [callId, resultChars]);
    expect(lengths).toHaveLength(4);
    expect(ends.sort()).toEqual(lengths.sort());
  });

  it('closes a call that the person declined, and pairs its retry though they changed the content', () => {
    const { repo, client } = started();
    client.before('write_file', { file_path: 'a.txt', content: 'one' });
    client.before('write_file', { file_path: 'a.txt', content: 'one' });
    client.after('write_file', { file_path: 'a.txt', content: 'two', modified_by_user: true });
    client.before('run_shell_command', { command: 'make' });
    client.send('AfterAgent');
    expect(repo.events('tool.completed').map(({ status }) => status)).toEqual(['rejected', 'ok', 'rejected']);
    expect(ids(repo, 'tool.completed')).toEqual(ids(repo, 'tool.requested'));
  });

  it('still gates when its local state cannot be kept', () => {
    const { repo, client } = started({}, (one) => {
      one.orch('intent', 'add', 'INT-1', '--scope', 'auth/**');
      writeFileSync(join(one.project.local, 'gemini'), 'not a folder');
    });
    expect(client.before('write_file', { file_path: 'a.txt', content: '' }).decision).toBe('deny');
    expect(repo.events('tool.refused')).toHaveLength(1);
  });

  it('keeps and says nothing while switched off', () => {
    const { repo, client, opening } = started({}, (one) => one.orch('disable'));
    client.read(FILES[0]);
    expect([opening, repo.events('tool.requested'), existsSync(join(repo.project.local, 'gemini'))]).toEqual([
      '',
      [],
      false,
    ]);
  });

  it("ignores another host's payloads", () => {
    const repo = Repo.create();
    const dir = new URL('../../fixtures/claude/', import.meta.url);
    for (const name of readdirSync(dir).filter((one) => one.endsWith('.json'))) {
      const payload = { ...JSON.parse(readFileSync(new URL(name, dir), 'utf8')), cwd: repo.root };
      expect(new Client(repo).deliver(payload)).toEqual({ told: '' });
    }
    expect(repo.events()).toEqual([]);
  });
});

describe('subagents', () => {
  it('gives one the lessons and no suggestions, however many calls it makes, and then suggests to the parent', () => {
    const { repo, client } = started({}, (one) => one.orch('lessons', 'add', 'Seconds, not minutes.'));
    client.before('invoke_agent', TASK);
    expect(client.read(FILES[0])).toContain('Seconds, not minutes.');
    for (let round = 0; round < 9; round++) expect(explore(client).trim()).toBe('');
    client.after('invoke_agent', TASK);
    expect(repo.events('tool.requested').filter(({ agent }) => !agent)).toHaveLength(1);
    expect(repo.events('subagent.finished')).toHaveLength(1);
    expect(explore(client)).toContain('ask_user({');
  });

  it('counts overlapping ones as one, until the last has ended', () => {
    const { repo, client } = started();
    const other = { ...TASK, prompt: 'Look elsewhere' };
    for (const task of [TASK, other]) client.before('invoke_agent', task);
    client.read(FILES[0]);
    client.after('invoke_agent', TASK);
    client.read(FILES[1]);
    client.after('invoke_agent', other);
    client.read(FILES[2]);
    const [{ agent }, ...more] = repo.events('subagent.started');
    expect(more).toEqual([]);
    expect(repo.events('tool.requested').map((event) => event.agent ?? 'main')).toEqual([
      'main',
      'main',
      agent,
      agent,
      'main',
    ]);
  });

  it("takes a call beside the delegation for the parent's, and the same call again for the subagent's", () => {
    const { repo, client } = started();
    chatLists(client, [
      ['invoke_agent', TASK],
      ['read_file', { file_path: FILES[0] }],
    ]);
    client.before('invoke_agent', TASK);
    client.read(FILES[0]);
    client.read(FILES[0]);
    expect(repo.events('tool.requested').map(({ agent }) => !!agent)).toEqual([false, false, true]);
  });

  it.each([
    ['the chat has moved on', (client: Client) => chatLists(client, [['read_file', { file_path: FILES[0] }]])],
    ['a new turn begins', (client: Client) => client.send('BeforeAgent', { prompt: 'no' })],
  ])('forgets a refused delegation once %s', (_, moveOn) => {
    const { repo, client } = started();
    client.before('invoke_agent', TASK);
    moveOn(client);
    expect(explore(client)).toContain('ask_user({');
    expect(repo.events('tool.completed')[0]).toMatchObject({ tool: 'invoke_agent', status: 'rejected' });
    expect(repo.events('subagent.started')).toEqual([]);
  });
});

describe('what the model is told', () => {
  it('asks again after "?", and hands over the call on Yes', () => {
    const { repo, client } = started();
    const answer = (told: string, text: string) =>
      client.call('ask_user', handed('ask_user', told), () => JSON.stringify({ answers: { 0: text } }));
    const again = answer(explore(client), '?');
    expect(handed('ask_user', again).questions[0].question).toContain('Why now');
    client.call('invoke_agent', handed('invoke_agent', answer(again, 'Yes')), () => client.read(FILES[0]));
    expect(repo.events('suggestion.answered')).toHaveLength(1);
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
  });

  it('never asks in a headless run, even outside git', () => {
    const repo = new Repo(join(Repo.create().home, 'plain'));
    repo.orch('init', '--host', 'gemini');
    const client = new Client(repo);
    client.start({ headless: true });
    explore(client);
    expect(repo.events('suggestion.made')).toMatchObject([{ action: 'advise' }]);
  });

  it('spells angle brackets so that a call survives the escaping, and explains them in prose', () => {
    const contextOf = (text: string) =>
      (gemini.hooks.reply({ context: [text], notices: [] }, { hook_event_name: 'AfterTool' }) as { hookSpecificOutput })
        .hookSpecificOutput.additionalContext;
    const input = { prompt: 'Find Map<K, V> with `grep 2>&1` in C:\\<x>' };
    const told = contextOf(`Please call\ninvoke_agent(${JSON.stringify(input)})`);
    expect(told).not.toMatch(/[<>]|&lt;/);
    expect(handed('invoke_agent', told)).toEqual(input);
    expect(contextOf('Run make 2>&1')).toContain('&gt; stand for');
  });

  it("gives the gate's warning with the result, since the client drops it before a call", () => {
    const { client } = started({}, (repo) => {
      repo.orch('intent', 'add', 'INT-1', '--scope', 'auth/**');
      repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
      repo.env.ORCH_INTENT = 'INT-1';
    });
    expect(client.call('write_file', { file_path: 'a.txt', content: '' })).toMatch(/<hook_context>.*outside the scope/);
  });

  it('gives the context of a cleared session with its first prompt', () => {
    const client = new Client(Repo.create());
    expect(client.send('SessionStart', { source: 'clear' }).told).toBe('');
    expect(client.send('BeforeAgent', { prompt: 'go' }).told).toContain('agent_trace');
    expect(client.send('BeforeAgent', { prompt: 'more' }).told).toBe('');
  });

  it('denies a change to the file that wires the hooks while intents are enforced', () => {
    const { repo, client } = started({}, (one) => one.orch('intent', 'add', 'INT-1'));
    expect(client.before('write_file', { file_path: '.gemini/settings.json', content: '{}' }).decision).toBe('deny');
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'protected', action: 'deny' }]);
  });
});

it.each([
  [shellOutput('fine', 0), { status: 'ok', exitCode: 0, output: 'fine' }],
  [shellOutput('', 2), { status: 'failed', exitCode: 2, output: '' }],
  [shellOutput('Exit Code: 9\nfine', 0), { status: 'ok', exitCode: 0, output: 'Exit Code: 9\nfine' }],
  [`${shellOutput('bad', 1)}\n\n<hook_context>x</hook_context>`, { status: 'failed', exitCode: 1, output: 'bad' }],
  ['Output: cut\nSignal: 9\nProcess Group PGID: 1', { status: 'unfinished' }],
  ['Command moved to background (PID: 1). Output hidden.', { status: 'unfinished' }],
  ['A summary of the output.', { status: 'ok', exitCode: undefined }],
  [
    'Command: x\nDirectory: (root)\nOutput: bad\nError: (none)\nExit Code: 1\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 2',
    { status: 'failed', exitCode: 1, output: 'bad' },
  ],
])('reads the end of a command from %j', (text, expected) => {
  expect(resultOf(callOf('1', 'run_shell_command', { command: 'x' }, { cwd: '.' }), {}, text, false)).toMatchObject(
    expected,
  );
});
