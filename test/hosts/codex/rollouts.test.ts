import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callsInScript } from '../../../src/hosts/codex/script.js';
import { codexDriver } from '../../conformance/drivers/codex.js';
import { must, repoFor } from '../../conformance/play.js';
import type { Repo } from '../../support/repo.js';
import { captured, patch } from './support.js';

const event = (type: string, fields = {}) => ({ type: 'event_msg', payload: { type, ...fields } });
const item = (type: string, fields = {}) => ({ type: 'response_item', payload: { type, ...fields } });
const meta = (id: string, cwd: string, fields = {}) => ({ type: 'session_meta', payload: { id, cwd, ...fields } });
const completed = (fields: object) => event('item_completed', { item: fields });

const call = (call_id: string, name: string, input: string | object, output: unknown) =>
  typeof input === 'string'
    ? [item('custom_tool_call', { call_id, name, input }), item('custom_tool_call_output', { call_id, output })]
    : [
        item('function_call', { call_id, name, arguments: JSON.stringify(input) }),
        item('function_call_output', { call_id, output }),
      ];
const chunk = (state: string, output = '') => `Chunk ID: 1\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${output}`;
const printed = (...texts: string[]) => ['Script completed\nOutput:\n', ...texts].map((text) => ({ text }));

/** Writes each list of rows as a rollout in the scratch home, and imports what belongs to `repo`. */
function importing(repo: Repo, ...rollouts: object[][]) {
  const folder = join(repo.home, '.codex', 'sessions', '2026', '01', '01');
  mkdirSync(folder, { recursive: true });
  for (const [index, rows] of rollouts.entries()) {
    const stamped = rows.map((row, second) => ({
      ...row,
      timestamp: new Date(Date.UTC(2026, 0, 1, 0, index, second)),
    }));
    writeFileSync(join(folder, `rollout-${index}.jsonl`), stamped.map((row) => `${JSON.stringify(row)}\n`).join(''));
  }
  must(repo, 'import');
}

it("reads direct calls, joins a slow command's polls, and leaves other projects' sessions out", () => {
  const repo = repoFor(codexDriver);
  const rows = [
    event('user_message'),
    ...call('a', 'exec_command', { cmd: 'cat tokens.py', workdir: repo.path('auth') }, chunk('exited with code 0')),
    ...call(
      'b',
      'exec_command',
      { cmd: 'go test ./...' },
      chunk('running with session ID 7', '--- FAIL: TestA (0s)\n'),
    ),
    ...call('c', 'write_stdin', { session_id: 7 }, chunk('exited with code 1', 'FAIL\n')),
    ...call('d', 'apply_patch', patch('*** Update File: x'), 'apply_patch verification failed: no such line'),
    ...call('e', 'shell', { command: ['bash', '-lc', 'ls'] }, '{"output":"","metadata":{"exit_code":2}}'),
    ...call('f', 'exec_command', { cmd: 'rm x' }, 'Command blocked by PreToolUse hook: no'),
    ...call('g', 'exec_command', { cmd: 'npm start' }, chunk('running with session ID 8')),
    event('turn_aborted'),
  ];
  importing(repo, [meta('s', repo.root), ...rows], [meta('t', '/elsewhere'), ...rows]);
  expect(repo.events('session.started')).toMatchObject([{ host: 'codex', session: 's' }]);
  expect(repo.events('tool.requested')[0]).toMatchObject({ files: ['auth/tokens.py'] });
  expect(repo.events('tool.completed')).toMatchObject([
    { callId: 'a', status: 'ok' },
    { callId: 'b', exitCode: 1, checks: [{ outcome: 'failed', failing: ['TestA'] }] },
    { callId: 'd', status: 'failed' },
    { callId: 'e', exitCode: 2 },
    { callId: 'f', status: 'rejected' },
    { callId: 'g', status: 'unfinished' },
  ]);
});

it("gives a script's outputs to its calls only when they pair up", () => {
  const repo = repoFor(codexDriver);
  const script = 'await Promise.all([tools.exec_command({"cmd":"ls"}), tools.exec_command({cmd: \'npm test\'})])';
  const [ok, failed] = [0, 1].map((exit_code) => JSON.stringify({ exit_code, output: '' }));
  importing(repo, [
    meta('s', repo.root),
    ...call('a', 'exec', script, printed(ok, failed)),
    ...call('b', 'exec', script, printed(ok)),
    event('patch_apply_end', { call_id: 'c', success: true, changes: { [repo.path('x')]: { type: 'add' } } }),
  ]);
  expect(repo.events('tool.completed').flatMap(({ checks = [] }) => checks.map(({ outcome }) => outcome))).toEqual([
    'failed',
    'unknown',
  ]);
  expect(repo.events('tool.requested').at(-1)).toMatchObject({ kind: 'write', files: ['x'] });
});

it('does not guess at a command that a script computes', () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the script under test has the template
  const script = 'tools.exec_command({cmd: `cat ${f}`}); tools.exec_command({cmd: "cat " + f})';
  expect(callsInScript(script).map(({ input }) => input.cmd)).toEqual([undefined, undefined]);
});

it("takes each call once from an itemised rollout, and none of the parent's from a fork", () => {
  const repo = repoFor(codexDriver);
  const command = { ...captured('row.command.slow').payload.item, cwd: `file://${repo.root}/a%20b` };
  const moved = { [repo.path('x')]: { type: 'update', unified_diff: '', move_path: repo.path('y') } };
  const own = meta('1', repo.root, { history_mode: 'paginated' });
  const work = [
    event('task_started', { turn_id: '2' }),
    completed({ type: 'UserMessage' }),
    ...call('a', 'exec', 'tools.exec_command({cmd: "ls"})', printed('')),
    ...call(command.id, 'exec_command', { cmd: 'ls' }, ''),
    completed(command),
  ];
  const fork = [
    meta('3', repo.root, { history_mode: 'paginated', session_id: '1' }),
    ...[own, ...work],
    event('task_started', { turn_id: '4' }),
    completed({ type: 'FileChange', id: 'b', changes: moved, status: 'completed' }),
    event('task_complete', { last_agent_message: 'Done.' }),
  ];
  importing(repo, [own, ...work], fork);
  expect(repo.events('tool.requested')).toMatchObject([
    { callId: command.id, dir: 'a b' },
    { session: '1', agent: '3', files: ['x', 'y'] },
  ]);
  expect(repo.events('tool.completed')[0]).toMatchObject({ exitCode: 4, durationMs: 2863 });
  expect(repo.events('turn.started')).toHaveLength(1);
  expect(repo.events('subagent.finished')).toMatchObject([{ agent: '3', resultChars: 5 }]);
});

it('reads PowerShell where the session ran on Windows, or a call names that shell', () => {
  const repo = repoFor(codexDriver);
  const done = chunk('exited with code 0');
  const path = join(repo.home, 'rollout.jsonl');
  const rows = [
    meta('w', 'C:\\work\\project'),
    ...call('a', 'exec_command', { cmd: 'Get-Content auth\\tokens.py' }, done),
    ...call('b', 'shell', { command: ['pwsh.exe', '-NoProfile', '-Command', 'gc auth\\utils.py'] }, done),
    ...call('c', 'exec_command', { cmd: 'cat auth/my\\ file.py', shell: 'bash' }, done),
  ];
  writeFileSync(path, rows.map((row) => JSON.stringify({ ...row, timestamp: new Date(2026, 0) })).join('\n'));
  must(repo, 'import', path);
  expect(repo.events('tool.requested').flatMap(({ files }) => files)).toEqual([
    'auth/tokens.py',
    'auth/utils.py',
    'auth/my file.py',
  ]);
});
