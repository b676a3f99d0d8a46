import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { sha256 } from '../../../src/platform/sha256.js';
import { Repo } from '../../support/repo.js';
import { Client, shellOutput } from './client.js';

const CHATS = fileURLToPath(new URL('../../fixtures/gemini/chats', import.meta.url));
const MAIN = readdirSync(CHATS).find((name) => name.startsWith('session-')) as string;

/** Puts a chat of the early kind, one JSON document, where the client kept those of `repo`. */
function earlyChat(repo: Repo, timestamp: string) {
  const call = (id: string, name: string, args: object, output: string) => {
    const result = [{ functionResponse: { id, name, response: { output } } }];
    return { id, name, args, status: 'success', timestamp, result };
  };
  const toolCalls = [
    call('a', 'read_file', { absolute_path: repo.path('src/a.ts') }, 'text'),
    call('b', 'run_shell_command', { command: 'npm test' }, shellOutput('broken', 1)),
  ];
  const messages = [
    { id: '1', timestamp, type: 'user', content: 'go' },
    { id: '2', timestamp, type: 'gemini', content: '', toolCalls },
    'nonsense',
  ];
  const projectHash = sha256(repo.root);
  const dir = join(repo.home, '.gemini/tmp', projectHash, 'chats');
  mkdirSync(dir, { recursive: true });
  const chat = { sessionId: 'early', projectHash, startTime: timestamp, messages };
  writeFileSync(join(dir, 'session-early.json'), JSON.stringify(chat, null, 2));
}

it('imports a chat and its subagent as one session, each call once, and nothing a second time', () => {
  const repo = Repo.create();
  expect(repo.json('import', CHATS)).toMatchObject({ sessions: 1, calls: 17, unreadableRows: 0 });
  const ends = repo.events('tool.completed');
  expect(ends.filter(({ agent }) => agent).map(({ status }) => status)).toEqual(['ok', 'rejected', 'ok']);
  expect(ends.filter(({ status }) => status === 'failed')).toMatchObject([{ tool: 'read_file' }, { exitCode: 3 }]);
  expect(repo.events('tool.requested')[0].files).toEqual(['src/a.ts']);
  for (const type of ['turn.started', 'subagent.started', 'subagent.finished'])
    expect(repo.events(type)).toHaveLength(1);
  expect(JSON.stringify(repo.events())).not.toMatch(/\/home\/dev|export const|Change a to 2/);
  expect(repo.json('import', CHATS).events).toBe(0);
});

it('takes up a chat that was cut in mid-row once it has grown', () => {
  const repo = Repo.create();
  const [whole, copy] = [readFileSync(join(CHATS, MAIN), 'utf8'), join(repo.home, MAIN)];
  writeFileSync(copy, whole.slice(0, whole.indexOf('Exit Code: 3')));
  expect(repo.json('import', copy)).toMatchObject({ calls: 6, unreadableRows: 1 });
  writeFileSync(copy, whole);
  expect(repo.json('import', copy).calls).toBe(8);
  expect(repo.events('tool.completed')).toHaveLength(14);
});

it("finds this project's early chats by their hash, and leaves another project's alone", () => {
  const repo = Repo.create();
  earlyChat(repo, '2026-01-15T20:00:00.000Z');
  cpSync(CHATS, join(repo.home, '.gemini/tmp/project/chats'), { recursive: true });
  writeFileSync(join(repo.home, '.gemini/tmp/project/.project_root'), '/home/dev/project');
  expect(repo.json('import')).toMatchObject({ sessions: 1, calls: 2, unreadableRows: 1 });
  expect(repo.events('tool.requested')[0].files).toEqual(['src/a.ts']);
  expect(repo.events('tool.completed')[1].checks).toMatchObject([{ outcome: 'failed' }]);
});

it('adds nothing for the time that the hooks recorded under ids of their own', () => {
  const repo = Repo.create();
  const client = new Client(repo, 'early');
  client.start();
  client.read('src/a.ts');
  earlyChat(repo, repo.events('tool.requested')[0].at);
  expect(repo.json('import')).toMatchObject({ events: 0, knownCalls: 2 });
});

it("takes an edit's file from its result, and keeps the edits that never got one", () => {
  const repo = Repo.create();
  const timestamp = new Date().toISOString();
  const edit = (id: string, ending = {}) => {
    const args = { file_path: `${id}.ts`, old_string: 'a', new_string: 'b' };
    return {
      id,
      timestamp,
      type: 'gemini',
      toolCalls: [{ id, name: 'replace', args, status: 'scheduled', ...ending }],
    };
  };
  const ended = edit('b', { status: 'success', resultDisplay: { filePath: repo.path('gone/b.ts') } });
  const rows = [{ sessionId: 's', projectHash: sha256(repo.root) }, edit('a'), edit('b'), ended, edit('c')];
  const chat = join(repo.home, 'session-s.jsonl');
  writeFileSync(chat, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  repo.json('import', chat);
  expect(repo.events('tool.requested').map(({ files }) => files)).toEqual([['a.ts'], ['gone/b.ts'], ['c.ts']]);
});
