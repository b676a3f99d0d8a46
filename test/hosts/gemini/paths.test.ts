import { symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { callOf } from '../../../src/hosts/gemini/tools.js';
import { governed } from '../../intents/support.js';
import { Repo } from '../../support/repo.js';
import { Client } from './client.js';
import { MISNAMED, TREE } from './misnamed.js';

const edit = (file_path: string) => ({ file_path, old_string: 'one', new_string: 'two' });
const editedBy = (file_path: string, cwd: string, filePath?: string) =>
  callOf('1', 'replace', edit(file_path), { cwd, display: { filePath } }).action;
const editOf = (path: string) => ({ edits: [{ path }] });

it('records the file that the client takes a path for', () => {
  const repo = Repo.create(TREE);
  const client = new Client(repo);
  for (const [{ tool, input }] of MISNAMED) client.call(tool, input);
  expect(repo.events('tool.requested').map(({ files }) => files)).toEqual(MISNAMED.map(([, file]) => [file]));
});

it('gates the file that will change', () => {
  const repo = governed();
  repo.env.ORCH_INTENT = 'AUTH';
  const client = new Client(repo);
  client.start();
  for (const path of ['@auth/a.txt', 'a.txt']) expect(client.before('replace', edit(path)).decision).toBeUndefined();
  for (const path of ['b.txt', 'auth/%2E%2E/billing/b.txt', 'auth/ke\0ys/k.txt'])
    expect(client.before('replace', edit(path)).decision).toBe('deny');
});

it('searches no further for a bare name than the client does', () => {
  const folders = Array.from({ length: 50 }, (_, at) => [`${10 + at}/${at}.txt`, '']);
  const repo = Repo.create({ ...Object.fromEntries(folders), '.geminiignore': '.*/\n' });
  expect(editedBy('48.txt', repo.root)).toMatchObject(editOf('58/48.txt'));
  expect(editedBy('49.txt', repo.root)).toMatchObject(editOf('49.txt'));
});

it("takes a result's word for the file, unless that only resolves a link", () => {
  const repo = Repo.create({ 'real/a.txt': '' });
  symlinkSync('real', repo.path('link'));
  expect(editedBy('gone.txt', repo.root, repo.path('old/gone.txt'))).toMatchObject(editOf(repo.path('old/gone.txt')));
  expect(editedBy('link/a.txt', repo.root, repo.path('real/a.txt'))).toMatchObject(editOf('link/a.txt'));
});

it('takes a backslash for a slash among many files', () => {
  expect(callOf('1', 'read_many_files', { include: ['a\\b.ts'] }, { cwd: '/p' }).action).toMatchObject({
    paths: ['a/b.ts'],
  });
});

it.each([
  ['glob', 'a b'],
  ['grep_search', 'a b'],
  ['list_directory', 'a%20b'],
])('reads the folder a%%20b of %s as %s', (tool, dir) => {
  expect(callOf('1', tool, { dir_path: 'a%20b' }, { cwd: '/p' }).action).toMatchObject({ paths: [dir] });
});

it.each([
  ['C:\\project', 'powershell'],
  ['\\\\server\\share', 'powershell'],
  ['/project', undefined],
])('takes a command run in %s to have the syntax %s', (cwd, syntax) => {
  expect(callOf('1', 'run_shell_command', { command: 'ls' }, { cwd }).action).toEqual({
    kind: 'shell',
    command: 'ls',
    syntax,
  });
});

it('ends a call with the file that its result names', () => {
  const repo = Repo.create();
  const [client, tool_input] = [new Client(repo), { file_path: 'a.txt', content: 'new' }];
  client.before('write_file', tool_input);
  repo.write('nested/a.txt', 'new');
  const tool_response = { llmContent: '', returnDisplay: { filePath: repo.path('nested/a.txt') } };
  client.send('AfterTool', { tool_name: 'write_file', tool_input, tool_response });
  expect(repo.events('tool.completed')).toMatchObject([{ changes: [{ path: 'nested/a.txt' }] }]);
});
