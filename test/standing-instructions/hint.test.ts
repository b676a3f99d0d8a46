import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/open.js';
import { claude } from '../../src/hosts/claude/index.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { userFolder } from '../../src/hosts/user-folder.js';
import { CapturedSession } from '../hosts/codex/support.js';
import { Client as Copilot } from '../hosts/copilot/client.js';
import { Client as Gemini } from '../hosts/gemini/client.js';
import { Client as OpenCode } from '../hosts/opencode/client.js';
import { Task } from '../hosts/roo/stand-in.js';
import { Repo } from '../support/repo.js';

const STANDING = 'from now on let me do the zebra commits';
const TOOL = 'record_lesson';

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** Each gives what the model is told of a prompt, in a new session. */
const HOSTS: Record<string, (repo: Repo, prompt: string) => string | Promise<string>> = {
  claude: (repo, prompt) => repo.quickSession(`s${prompt.length}`).prompt(prompt).context,
  codex(repo, typed) {
    const prompt = `# Context from my IDE setup:\n\n## Active selection:\nnever use npm\n\n## My request for Codex:\n${typed}`;
    return new CapturedSession(repo).send('UserPromptSubmit', { prompt }).additionalContext ?? '';
  },
  copilot: (repo, prompt) => new Copilot(repo).send('userPromptSubmitted', { prompt }).told,
  gemini(repo, typed) {
    const prompt = `<hook_context>Always use tabs.</hook_context>\n\n${typed}\n--- Content from referenced files ---\nNever use npm.`;
    return new Gemini(repo).send('BeforeAgent', { prompt }).told;
  },
  async opencode(repo, prompt) {
    const client = new OpenCode(repo);
    return (await client.prompt(client.create(), `"${prompt}"`)).replace(prompt, '');
  },
  roo(repo, prompt) {
    const content = [`<user_message>\n${prompt}\n</user_message>`, 'Never use npm.'].map((text) => ({ text }));
    const task = Object.assign(new Task(repo), { apiConversationHistory: [{ role: 'user', content }] });
    return task.call('read_file', { path: 'a.txt' });
  },
  library: (repo, prompt) => openProject(repo.root).turn(`s${prompt.length}`, 'start', prompt).context.join('\n'),
};

it.each(Object.keys(HOSTS))('tells the model in one line, and keeps nothing of the prompt: %s', async (host) => {
  const repo = Repo.create({ 'a.txt': 'a' });
  expect(await HOSTS[host](repo, 'the zebra test always fails')).not.toContain(TOOL);
  const told = await HOSTS[host](repo, STANDING);
  expect(told.split('\n').filter((line) => line.includes(TOOL))).toEqual([expect.stringContaining('orch lessons add')]);
  expect(told).not.toContain('zebra');
  expect(repo.events('turn.started')).toHaveLength(2);
  const files = [...filesIn(repo.root), ...filesIn(repo.home)];
  expect(files.filter((path) => readFileSync(path).includes('zebra'))).toEqual([]);
});

it('speaks for each such prompt, however soon it follows the last', () => {
  const session = Repo.create().quickSession();
  session.start();
  expect(session.prompt(STANDING).context).toContain(TOOL);
  expect(session.prompt('never push to main').context).toContain(TOOL);
});

it('answers one of two wirings, by a mark that does not depend on the prompt', () => {
  const repo = Repo.create();
  mkdirSync(userFolder(repo.home), { recursive: true });
  writeFileSync(join(userFolder(repo.home), 'receipt.json'), '{}');
  const fields = { hook_event_name: 'UserPromptSubmit', session_id: 's', prompt_id: 'p', cwd: repo.root };
  const send = (prompt: string, ORCH_WIRING: string) =>
    runHook(claude.hooks, JSON.stringify({ ...fields, prompt }), { ...repo.env, ORCH_WIRING }, repo.root);
  const marks = () => readdirSync(join(repo.project.local, 'twins'));
  expect(send(STANDING, 'project')).toContain(TOOL);
  const first = marks();
  expect(send(STANDING, 'user')).toBe('');
  expect(marks()).toEqual([]);
  send('something else', 'project');
  expect(marks()).toEqual(first);
});

it("is silent for a subagent's task and the client's own messages, but not for a prompt below a reminder", () => {
  const session = Repo.create().quickSession();
  expect(session.subagent('a1').prompt(STANDING).context).toBe('');
  expect(session.prompt(`<task-notification>done</task-notification>\n${STANDING}`).context).toBe('');
  expect(session.prompt(`<system-reminder>${STANDING}</system-reminder>`).context).toBe('');
  expect(session.prompt(`<system-reminder>A file was opened.</system-reminder>\n${STANDING}`).context).toContain(TOOL);
});

it.each([
  ['standing-instructions', false],
  ['lessons', false],
  ['record', true],
])('with %s switched off, speaks: %s', (name, speaks) => {
  const repo = Repo.create();
  repo.configure({ middleware: { [name]: { enabled: false } } });
  const { context, notice } = repo.quickSession().prompt(STANDING);
  expect([context.includes(TOOL), notice]).toEqual([speaks, '']);
});

it("hears Roo's reply to a completion, and says it once", async () => {
  const task = Object.assign(new Task(Repo.create({ 'a.txt': 'a' })), { apiConversationHistory: [] });
  await task.call('attempt_completion', { result: 'Done.' });
  const reply = { type: 'tool_result', content: `<user_message>\n${STANDING}\n</user_message>` };
  task.apiConversationHistory.push({ role: 'user', content: [reply] }, { role: 'assistant', content: [] });
  expect(await task.call('read_file', { path: 'a.txt' })).toContain(TOOL);
  expect(await task.call('read_file', { path: 'a.txt' })).not.toContain(TOOL);
});
