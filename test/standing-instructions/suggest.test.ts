import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { sha256 } from '../../src/platform/sha256.js';
import { privateTmux } from '../real-hosts/rig/tmux.js';
import { CLI, Repo, scratch } from '../support/repo.js';

let minutes = 0;
const next = () => new Date(Date.UTC(2026, 0, 1, 0, minutes++)).toISOString();
const jsonl = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const typed = (content: unknown, fields = {}) => ({ type: 'user', message: { content }, ...fields });
const stamped = (...rows: object[]) => rows.map((row) => ({ uuid: randomUUID(), timestamp: next(), ...row }));
const session = (cwd: string, rows: object[], sessionId = randomUUID()) =>
  jsonl(stamped(...rows).map((row) => ({ parentUuid: null, isSidechain: false, cwd, sessionId, ...row })));

function save(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A session in the scratch home, where the client would keep it. */
function past(repo: Repo, rows: object[], cwd = repo.root) {
  const folder = join(repo.home, '.claude', 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'));
  return save(join(folder, `${randomUUID()}.jsonl`), session(cwd, rows));
}

const suggested = (repo: Repo, ...paths: string[]) => repo.json('lessons', 'suggest', ...paths);
const texts = (repo: Repo) => suggested(repo).map(({ text }) => text);

it("finds this project's instructions in every host, repeated ones first, and stores nothing", () => {
  const repo = Repo.create();
  past(repo, [typed('Fix the header. Always use pnpm. I told you to use pnpm!'), typed('the test always fails')]);
  past(repo, [typed('Never use tabs.')], scratch());
  const rollout = (source: unknown, ...payloads: object[]) => {
    const meta = { type: 'session_meta', payload: { id: randomUUID(), cwd: repo.root, source } };
    const rows = stamped(meta, ...payloads.map((payload) => ({ type: 'event_msg', payload })));
    save(join(repo.home, '.codex', 'sessions', `rollout-${randomUUID()}.jsonl`), jsonl(rows));
  };
  rollout('cli', { type: 'user_message', message: 'we use pnpm here, not npm' });
  rollout('cli', { type: 'item_completed', item: { type: 'UserMessage', content: [{ text: 'Never push to main.' }] } });
  rollout({ subagent: 'review' }, { type: 'user_message', message: 'Always answer in JSON.' });
  const content = [
    { text: 'From now on let me do the commits' },
    { text: '<hook_context>Never guess.</hook_context>' },
  ];
  save(
    join(repo.home, '.gemini', 'tmp', sha256(repo.root), 'chats', 'session-1.jsonl'),
    jsonl([{ sessionId: 'g1', projectHash: sha256(repo.root) }, ...stamped({ id: 'm1', type: 'user', content })]),
  );
  expect(suggested(repo)).toEqual([
    { text: 'we use pnpm here, not npm', count: 2 },
    { text: 'From now on let me do the commits', count: 1 },
    { text: 'Never push to main.', count: 1 },
  ]);
  expect(repo.orch('lessons', 'suggest').stdout).toContain('# Said 2 times, last on 2026-01-01');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.orch('import').stdout).toContain('"orch lessons suggest"');
  expect(repo.run('grep', ['-rl', 'pnpm', '.orchestration', '.git/orch']).stdout).toBe('');
});

it('takes only what a person typed', () => {
  const repo = Repo.create();
  const MACHINE = 'Never use yarn.';
  const queued = (prompt: string, commandMode: string) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', prompt, commandMode },
  });
  const result = (content: string) => typed([{ type: 'tool_result', tool_use_id: 't', is_error: true, content }]);
  past(repo, [
    ...['isMeta', 'isCompactSummary', 'isSidechain', 'planContent'].map((flag) => typed(MACHINE, { [flag]: true })),
    typed(MACHINE, { origin: { kind: 'task-notification' } }),
    typed(`<local-command-stdout>${MACHINE}</local-command-stdout>`),
    { type: 'assistant', message: { content: [{ type: 'text', text: MACHINE }] } },
    queued(MACHINE, 'task-notification'),
    result(MACHINE),
    typed([{ text: `<ide_selection>${MACHINE}</ide_selection>` }, { text: 'always use tabs' }]),
    typed('<command-name>/fix</command-name>\n<command-args>never mock the database</command-args>'),
    queued('stop adding comments', 'prompt'),
    result(
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nwe never rebase main",
    ),
  ]);
  expect(texts(repo)).toEqual([
    'we never rebase main',
    'stop adding comments',
    'never mock the database',
    'always use tabs',
  ]);
});

it('reads files as people keep them, and counts the rows that a fork repeats once', () => {
  const [repo, dir] = [Repo.create(), scratch()];
  const rows = stamped(typed('Always use pnpm.'), typed('Never push to main.'));
  save(join(dir, 'a.jsonl.gz'), gzipSync(session('/elsewhere', rows)));
  const fork = session('/elsewhere', [...rows, typed('always use pnpm')]);
  save(join(dir, 'b.JSONL'), `\ufeff${fork.replace('\n', '\n{"type":"us\n\n').replaceAll('\n', '\r\n')}`);
  expect(suggested(repo, dir).map(({ count }) => count)).toEqual([2, 1]);
  expect(repo.orch('lessons', 'suggest', dir).stderr).toBe('orch: could not read 1 row\n');
  expect(repo.orch('lessons', 'suggest', join(dir, 'gone'))).toMatchObject({ status: 2, stdout: '' });
  expect(suggested(repo)).toEqual([]);
  expect(repo.orch('lessons', 'suggest').stdout).toMatch(/^Found no past prompt/);
});

it('prints lines that are safe to show and to run, and then leaves those lessons out, retired or not', () => {
  const repo = Repo.create();
  repo.configure({ privacy: { patterns: ['acme-\\d+'] } });
  const token = `ghp_${'aB3dE5'.repeat(6)}`;
  past(repo, [
    typed(`Always use the token ${token.slice(0, 9)}\u200b${token.slice(9)} for acme-42.`),
    typed("Never run \u001b[2J`npm ci`, it's $(touch owned) \u0007\u202e\u{e0041}for @team <b>."),
    typed(`From now on write ${'very '.repeat(100)}short names.`),
  ]);
  const { stdout } = repo.orch('lessons', 'suggest');
  for (const unseen of ['\u001b', '\u0007', '\u202e', '\u{e0041}', 'aB3dE5', 'acme-42'])
    expect(stdout).not.toContain(unseen);
  const shell = repo.run('sh', ['-e'], `orch() { '${process.execPath}' '${CLI}' "$@"; }\n${stdout}`);
  expect(shell.stderr).toBe('');
  expect(repo.git('status', '--porcelain')).not.toContain('owned');
  const { guardrails } = repo.json('lessons');
  expect(guardrails).toHaveLength(3);
  expect(repo.orch('lessons', 'retire', guardrails[0].id).status).toBe(0);
  expect(repo.orch('lessons', 'suggest').stdout).toMatch(/^Nothing to suggest/);
});

async function inTerminal(env = {}) {
  const repo = Repo.create();
  past(repo, [typed('Always use tabs.'), typed('Never push to main.'), typed('Always use pnpm.')]);
  const tmux = privateTmux(scratch());
  const variables = Object.entries({ ...repo.env, ...env }).map((pair) => pair.join('='));
  const shell = ['sh', '-c', '"$@"; echo "exit $?"; read rest', 'sh', process.execPath, CLI, 'lessons', 'suggest'];
  await tmux('new-session', '-d', '-x', '120', '-y', '60', '-c', repo.root, 'env', '-i', ...variables, ...shell);
  onTestFinished(async () => void (await tmux('kill-server')));
  const shows = (text: RegExp) =>
    vi.waitFor(async () => expect(await tmux('capture-pane', '-p')).toMatch(text), 30_000);
  return { repo, shows, press: (key: string) => tmux('send-keys', key) };
}

it("adds the one that a person chooses with a key, as that person's", async () => {
  const { repo, shows, press } = await inTerminal();
  for (const [at, key] of ['n', 'y', 'q'].entries()) {
    await shows(new RegExp(`${at + 1}/3.*\\n.*\\n.*\\[Y\\]es`));
    await press(key);
  }
  await shows(/Added 1 lesson.*\nexit 0/);
  expect(repo.events('lesson.added')).toMatchObject([{ text: 'Never push to main.', by: 'person' }]);
});

it("asks nothing in an agent's terminal", async () => {
  const { repo, shows } = await inTerminal({ CLAUDE_CODE_SESSION_ID: 's1' });
  await shows(/Nothing was stored.*\nexit 0/);
  expect(repo.events('lesson.added')).toEqual([]);
});
