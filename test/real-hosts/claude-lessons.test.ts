import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { CLI, Repo } from '../support/repo.js';
import { installClaude, type ModelRequest, openClaude, runClaude, type Turn } from './rig/index.js';

const LESSON = '`npm run migrate` fails here (no such script); use `npm run db:migrate`.';
const MARKER = '[lane:explore]';
const args = ['--allowedTools', 'Bash,Agent'];
const bash = (command: string) => ({ tool: 'Bash', input: { command } });

beforeAll(installClaude);

it('gives a lesson from one Claude Code session to the next, to its Explore subagent, and once as a hint', async () => {
  const repo = Repo.create({ 'package.json': JSON.stringify({ scripts: { 'db:migrate': 'echo migrated' } }) });
  const seen: Record<string, ModelRequest> = {};
  const noting =
    <Reply>(name: string, reply: Reply) =>
    (request: ModelRequest) => {
      seen[name] = request;
      return reply;
    };
  const [wrong, right] = [bash('npm run migrate'), bash('npm run db:migrate')];
  await runClaude({ project: repo.root, args, script: { main: [noting('first', wrong), right, wrong, right] } });
  expect(seen.first?.text).not.toContain(LESSON);

  const explore = {
    tool: 'Agent',
    input: { subagent_type: 'Explore', description: 'Look', prompt: `${MARKER} Look.` },
  };
  const main = [noting('next', wrong), noting('hinted', wrong), noting('repeated', explore)];
  const agents = { [MARKER]: [noting('subagent', { text: 'Nothing here.' })] };
  await runClaude({ project: repo.root, args, script: { main, agents } });

  expect(seen.next?.text).toContain(LESSON);
  expect(seen.subagent?.text).toContain(LESSON);
  expect(seen.hinted?.news).toContain(LESSON);
  expect(seen.repeated?.news).not.toContain(LESSON);
});

const INSTRUCTION = 'From now on let me do the commits.';
const TEXT = 'Leave commits to the user.';
const DIALOG = /1\. Accept[\s\S]*2\. Drop[\s\S]*3\. Later/;
const proposal = { tool: 'mcp__orch__record_lesson', input: { text: TEXT, rule: { run: 'git commit' } } };

async function opened(repo: Repo, ...main: Turn[]) {
  const ui = await openClaude({ project: repo.root, args, script: { main } });
  onTestFinished(ui.close);
  return ui;
}

it('takes a standing instruction from the prompt, through one key, to a rule that binds the next session', async () => {
  const repo = Repo.create();
  // The tool is on offer in every request, but only the hook's line puts its name in the conversation.
  const heeding: Turn = ({ news }) => (/orch \(a hook.*record_lesson/.test(news) ? proposal : { text: 'Not told.' });
  const ui = await opened(repo, heeding, { text: 'Noted.' });
  await ui.submit(INSTRUCTION);
  const screen = await ui.waitFor(/3\. Later|Not told/, 90_000);
  expect(screen).toMatch(DIALOG);
  expect(screen).toContain(`{ id: "no-git-commit", run: "git commit", mode: "deny", say: "${TEXT}" }`);
  expect(repo.json('rules')).toEqual([]);
  await ui.press('1');
  await ui.waitFor('Added no-git-commit to rules.yaml');
  await ui.close();
  expect(JSON.stringify(repo.events())).not.toContain(INSTRUCTION);

  const head = repo.git('rev-parse', 'HEAD');
  const script = { main: [bash('git commit --allow-empty -m Work')] };
  const { main } = (await runClaude({ project: repo.root, args, script })).lanes;
  expect(main.requests[0].text).toContain(TEXT);
  expect(main.results).toMatchObject([{ isError: true, text: expect.stringContaining('"no-git-commit"') }]);
  expect(repo.git('rev-parse', 'HEAD')).toBe(head);
});

it('keeps a lesson of a headless run waiting, then drops one on a key, and asks no more after Esc', async () => {
  const repo = Repo.create();
  await runClaude({ project: repo.root, args, script: { main: [proposal] } });
  const [{ id }] = repo.json('lessons').pending;

  const other = bash(`node ${CLI} lessons add Tabs are wrong.`);
  const ui = await opened(repo, other, { text: 'Noted.' }, { text: 'Second turn.' });
  await ui.waitFor(`orch lessons accept ${id}`);
  await ui.submit('Go on.');
  await ui.waitFor(/Keep this lesson\?\n.*Tabs are wrong/, 90_000);
  await ui.press('2');
  await ui.waitFor('add its rule to rules.yaml?');
  await ui.press('Escape');
  await ui.submit('Again.');
  expect(await ui.waitFor(/Second turn[\s\S]*done/)).not.toMatch(DIALOG);
  expect(repo.json('lessons')).toMatchObject({ pending: [{ id }], retired: [{ text: 'Tabs are wrong.' }] });
  expect(repo.json('rules')).toEqual([]);
});

it('tells a lesson with a path to each agent once, as it touches the path', async () => {
  const repo = Repo.create({ 'billing/tax.ts': 'export {};\n' });
  repo.orch('lessons', 'add', 'Amounts are in cents.', '--path', 'billing');
  const read = { tool: 'Read', input: { file_path: repo.path('billing/tax.ts') } };
  const explore = { tool: 'Agent', input: { subagent_type: 'Explore', description: 'Look', prompt: MARKER } };
  const script = { main: [bash('cat billing/tax.ts'), read, explore], agents: { [MARKER]: [read] } };
  const { lanes } = await runClaude({ project: repo.root, args, script });
  const told = ({ news }: ModelRequest) => news.includes('for `billing/tax.ts`: Amounts are in cents.');
  expect(lanes.main.requests.slice(0, 3).map(told)).toEqual([false, true, false]);
  expect(lanes.agent(MARKER).requests.map(told)).toEqual([false, true]);
});
