import { existsSync, readdirSync, rmSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import * as library from '../../../src/hosts/roo/library.js';
import { callOf, resultOf } from '../../../src/hosts/roo/tools.js';
import { rooDriver } from '../../conformance/drivers/roo.js';
import { handedCall, must, repoFor } from '../../conformance/play.js';
import { story } from '../../support/examples.js';
import { Repo, scratch } from '../../support/repo.js';
import { BaseTool, DENIED, Task } from './stand-in.js';

beforeEach(() => void vi.stubEnv('CI', '').stubEnv('ORCH_INTENT', ''));
afterEach(() => void vi.unstubAllEnvs());

function started() {
  const repo = repoFor(rooDriver);
  return { repo, task: new Task(repo) };
}

async function underIntent() {
  const { repo, task } = started();
  repo.write('.orchestration/active_intents.yaml', 'active_intents:\n  - id: A\n    owned_scope: ["auth/**"]\n');
  await task.call('select_active_intent', { intent_id: 'A' });
  return { repo, task };
}

async function explore(task: Task) {
  let told = '';
  for (const name of ['routes', 'middleware', 'models', 'utils', 'tokens', 'routes', 'models']) {
    told = await task.call('read_file', { path: `auth/${name}.py` });
    if (told.includes('orch')) break;
  }
  return told;
}

const statuses = (repo) => repo.events('tool.completed').map(({ status }) => status);
const patchOf = (...paths) => ({ patch: paths.map((path) => `*** Add File: ${path}\n+NEW = 1\n`).join('') });
const TOKENS = { path: 'auth/tokens.py', content: 'MINE = 1\n' };
const NEW = { path: 'auth/new/file.py', content: 'MINE = 1\n' };

it('exports the two functions, and wraps once', () => {
  expect(Object.keys(library).sort()).toEqual(['systemPromptSection', 'wrapHandle']);
  expect(library.wrapHandle(BaseTool.prototype.handle)).toBe(BaseTool.prototype.handle);
});

describe('the gate', () => {
  it('stops every writing tool outside the scope, and lets it through inside', async () => {
    const { repo, task } = await underIntent();
    const change = (file_path) => ({ file_path, old_string: ' = ', new_string: ' = 1 + ' });
    const calls = (path): [string, object][] => [
      ['apply_diff', { path, diff: '<<<<<<< SEARCH\n:start_line:1\n-------\n = \n=======\n = 2 + \n>>>>>>> REPLACE' }],
      ...['edit', 'edit_file', 'search_replace'].map((tool): [string, object] => [tool, change(path)]),
      ['execute_command', { command: `echo '# more' >> ${path}` }],
      ['write_to_file', { path, content: 'X = 1\n' }],
      ['apply_patch', patchOf('auth/first.py', path)],
    ];
    for (const call of calls('billing/invoice.py')) expect(await task.call(...call)).toContain('outside the scope');
    expect(repo.git('status', '--short', 'auth', 'billing')).toBe('');
    for (const call of calls('auth/tokens.py')) await task.call(...call);
    const written = repo.events('tool.completed').filter(({ changes }) => changes);
    expect(written.map(({ tool, status }) => [tool, status])).toEqual(calls('').map(([tool]) => [tool, 'ok']));
  });

  it('reads a command as Roo will run it, with its HTML entities undone', async () => {
    const { task } = await underIntent();
    const command = 'cd billing &amp;&amp; echo 1 &gt; x.py';
    expect(await task.call('execute_command', { command })).toContain('billing/x.py is outside the scope');
  });

  it('holds for a subtask of a subtask, under the intent of the top task', async () => {
    const { repo, task } = await underIntent();
    const child = new Task(repo, task.taskId);
    await child.call('read_file', { path: 'auth/tokens.py' });
    const grandchild = new Task(repo, child.taskId);
    expect(await grandchild.call('write_to_file', { ...NEW, path: 'billing/x.py' })).toContain('the scope of A');
    expect(repo.events('tool.refused')).toMatchObject([{ session: task.taskId, agent: grandchild.taskId }]);
  });

  it('keeps the selection when an unknown intent is asked for', async () => {
    const { repo, task } = await underIntent();
    expect(await task.call('select_active_intent', { intent_id: 'B' })).toContain('There is no intent B');
    expect(repo.events('intent.selected')).toMatchObject([{ intent: 'A' }]);
  });

  it("leaves a change of orch's own files to the person, and denies it unattended", async () => {
    const { repo, task } = await underIntent();
    const off = { path: '.orchestration/hook_registry.json', content: '{}' };
    task.approve = () => false;
    expect(await task.stream('write_to_file', off)).toBe(DENIED);
    expect(task.chat.join()).toContain('only the user changes');
    task.approve = () => true;
    vi.stubEnv('CI', '1');
    expect(await task.stream('write_to_file', off)).toContain('only the user changes');
    expect(repo.read(off.path)).not.toBe('{}');
    vi.stubEnv('CI', '');
    await task.stream('write_to_file', off);
    expect(repo.read(off.path)).toBe('{}');
  });
});

describe('a streamed write', () => {
  it('makes no folder or file when it will be denied, and is recorded once', async () => {
    const { repo, task } = await underIntent();
    const check = () => expect(existsSync(repo.path('lib'))).toBe(false);
    await task.stream('write_to_file', { ...NEW, path: 'lib/x.py' }, check);
    check();
    expect(repo.events('tool.refused')).toHaveLength(1);
  });

  it('is previewed when it is new, and only named when the file exists', async () => {
    const { repo, task } = await underIntent();
    await task.stream('write_to_file', NEW, () => expect(repo.read(NEW.path)).toBe(''));
    await task.stream('write_to_file', TOKENS);
    expect(task.previews).toEqual([NEW, NEW, { ...TOKENS, content: '' }, { ...TOKENS, content: '' }]);
    expect([repo.read(NEW.path), repo.read(TOKENS.path)]).toEqual([NEW.content, TOKENS.content]);
  });

  it.each([
    ['takes its empty file away', undefined],
    ["leaves another's file", 'THEIRS = 1\n'],
  ])('%s when it is denied at its end', async (_, theirs) => {
    const { repo, task } = await underIntent();
    const told = await task.stream('write_to_file', NEW, () => {
      repo.write('.orchestration/active_intents.yaml', 'active_intents:\n  - id: A\n    owned_scope: ["lib/**"]\n');
      if (theirs) repo.write(NEW.path, theirs);
    });
    expect(told).toContain('outside the scope');
    expect(existsSync(repo.path(NEW.path)) ? repo.read(NEW.path) : undefined).toBe(theirs);
    expect(task.diffViewProvider.path).toBeUndefined();
  });
});

describe('a file that changes during approval', () => {
  it('is kept, though the tool reverts it, and is not put down to the agent', async () => {
    const { repo, task } = started();
    task.approve = () => repo.write(TOKENS.path, 'THEIRS = 1\n');
    const edit = { file_path: TOKENS.path, old_string: '60', new_string: '61' };
    expect(await task.call('edit', edit)).toContain('Read it again');
    expect(repo.read(TOKENS.path)).toBe('THEIRS = 1\n');
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'stale', files: [TOKENS.path] }]);
    expect(repo.events('tool.completed')).toEqual([]);
  });

  it('stops a patch at that file, and says so', async () => {
    const { repo, task } = started();
    task.approve = (message) => (message.includes('a.py') ? repo.write('b.py', 'THEIRS = 1\n') : true);
    expect(await task.call('apply_patch', patchOf('a.py', 'b.py', 'c.py'))).toMatch(/b\.py changed.*before it/);
    expect([repo.read('a.py'), repo.read('b.py')]).toEqual(['NEW = 1\n', 'THEIRS = 1\n']);
    expect(existsSync(repo.path('c.py'))).toBe(false);
  });

  it('is written when it was the diff view that was saved', async () => {
    const { repo, task } = started();
    task.approve = () => {
      repo.write(TOKENS.path, TOKENS.content);
      task.diffViewProvider.activeDiffEditor.document.isDirty = false;
    };
    await task.call('write_to_file', TOKENS);
    expect(statuses(repo)).toEqual(['ok']);
  });
});

describe('capture', () => {
  it('records a refusal, an error and a throw, and passes each on', async () => {
    const { repo, task } = started();
    task.approve = () => false;
    expect(await task.call('write_to_file', TOKENS)).toBe(DENIED);
    expect(await task.call('read_file', { path: 'missing.py' })).toContain('"status":"error"');
    const throwing = library.wrapHandle(() => Promise.reject(new Error('aborted')));
    await expect(throwing(task, { name: 'list_files' }, {})).rejects.toThrow('aborted');
    expect(statuses(repo)).toEqual(['rejected', 'failed', 'failed']);
  });

  it('keeps the first result when an error follows it, and records calls that share an id', async () => {
    const { repo, task } = started();
    const execute = (_, __, { pushToolResult }) => {
      pushToolResult('first');
      pushToolResult('second');
      throw new Error('late');
    };
    for (const _ of [1, 2]) expect(await task.call('skill', {}, { id: 'call_0', execute })).toBe('first');
    expect(statuses(repo)).toHaveLength(2);
  });

  const IN = "Command executed in terminal within working directory '/p'. ";
  const BLAME = 'Command execution was not successful, inspect the cause and adjust as needed.\n';
  it.each([
    [`${IN}Exit code: 0\nOutput:\nExit code: 1`, { status: 'ok', exitCode: 0, output: 'Exit code: 1' }],
    [`${IN}${BLAME}Exit code: 2\nOutput:\nx`, { status: 'failed', exitCode: 2, output: 'x' }],
    [
      `Command executed in '/p'. ${BLAME}Exit code: 1\n\nOutput (9KB) persisted.\n\nPreview:\nx`,
      { exitCode: 1, output: 'x' },
    ],
    [`${IN}Exit code: <undefined, notify user>\nOutput:\nExit code: 0\n`, { exitCode: undefined }],
    [`${IN}Process terminated by signal SIGKILL\nOutput:\n`, { status: 'unfinished' }],
    ["Command is still running in terminal from '/p'.\nExit code: 0\n", { status: 'unfinished' }],
  ])('reads how a command ended from %j', (text, result) => {
    expect(resultOf(callOf('1', 'execute_command', { command: 'x' }), text)).toMatchObject(result);
  });

  it('lets calls go on outside a project, switched off, and with a broken ledger', async () => {
    const outside = new Task(new Repo(scratch()));
    await outside.stream('write_to_file', NEW);
    expect(readdirSync(outside.cwd)).toEqual(['auth']);
    expect(await library.systemPromptSection(outside.cwd)).toBe('');

    const { repo, task } = await underIntent();
    const before = repo.events().length;
    must(repo, 'disable');
    expect(await task.stream('write_to_file', { ...NEW, path: 'lib/x.py' })).toContain('modified');
    expect([repo.events().length, await library.systemPromptSection(repo.root)]).toEqual([before, '']);

    must(repo, 'enable');
    rmSync(repo.project.trace, { recursive: true });
    repo.write('.orchestration/agent_trace', 'in the way');
    expect(await task.call('read_file', { path: TOKENS.path })).toContain('LIFETIME');
    expect(task.chat.join()).toContain('orch doctor');
  });
});

describe('delegation', () => {
  it("asks in orch's words, explains, and follows a Yes to the subtask's end", async () => {
    const { repo, task } = started();
    expect(await explore(task)).toContain('ask_followup_question({"question":"orch: ');
    expect(task.chat.join()).toContain('orch suggests a subagent for exploration of the auth module.');
    const ask = (answer) => Object.assign(task, { answer }).call('ask_followup_question', { question: 'orch: ok?' });
    await ask('?');
    const handed = handedCall(rooDriver, await ask('Yes'));
    expect(task.chat.at(-1)).toContain('Why now');
    expect(await task.call('new_task', handed.input)).toContain(task.child.taskId);
    expect(await task.child.call('attempt_completion', { result: 'Found it.' })).toBe('');
    expect(story(repo)).toEqual([
      ...['suggestion.made', 'suggestion.explained', 'suggestion.answered'],
      ...['delegation.requested', 'delegation.started', 'delegation.finished'],
    ]);
  });

  it('shows a new_task call in orch respond, and hands it over with the next result that can carry it', async () => {
    const { repo, task } = started();
    await explore(task);
    expect(repo.json('respond', 'yes').call).toMatchObject({ tool: 'new_task', input: { mode: 'ask' } });
    expect(await task.call('read_file', { path: 'missing.py' })).not.toContain('new_task');
    expect(await task.call('execute_command', { command: 'sleep 0' })).toContain('new_task({');
  });

  it('ends a turn at a completion, and starts one at the next call', async () => {
    const { repo, task } = started();
    await task.call('attempt_completion', { result: 'Done.' });
    await task.call('read_file', { path: TOKENS.path });
    const turns = repo.events().filter(({ type }) => type.startsWith('turn.'));
    expect(turns.map(({ type }) => type)).toEqual(['turn.started', 'turn.ended', 'turn.started']);
  });
});

it('gives a task the same prompt section throughout, and a new task the new lessons', async () => {
  const { repo, task } = await underIntent();
  const first = await library.systemPromptSection(repo.root, task);
  expect(first).toContain('A is selected');
  must(repo, 'lessons', 'add', 'Run the migrations first.');
  expect(await library.systemPromptSection(repo.root, task)).toBe(first);
  expect(await library.systemPromptSection(repo.root, new Task(repo))).toContain('Run the migrations first.');
});
