import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { geminiDriver } from '../conformance/drivers/gemini.js';
import { must, repoFor } from '../conformance/play.js';
import { copyCall } from './rig/copy-call.js';
import { installGemini, openGemini, runGemini } from './rig/gemini/host.js';

const FILES = ['routes', 'middleware', 'models', 'utils', 'tokens'].map((name) => `auth/${name}.py`);
const read = (file_path: string) => ({ tool: 'read_file', input: { file_path } });
const search = (pattern: string) => ({ tool: 'grep_search', input: { pattern } });
const LOOKUPS = [...FILES.map(read), search('login'), search('token'), search('session')];
const REPORT = { tool: 'complete_task', input: { result: { response: 'A scripted report.' } } };
const LESSON = 'Token lifetimes are counted in seconds.';

beforeAll(async () => void (await installGemini()));

it('tells repeated, parallel and subagent calls apart, as an import of the chats does', async () => {
  const repo = repoFor(geminiDriver);
  must(repo, 'lessons', 'add', LESSON);
  const delegate = { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'SURVEY the auth module' } };
  const failing = { tool: 'run_shell_command', input: { command: 'echo broken; exit 3' } };
  const record = { tool: 'mcp_orch_record_lesson', input: { text: 'Routes check the token first.' } };
  const { lanes } = await runGemini({
    project: repo.root,
    home: repo.home,
    script: {
      main: [read(FILES[0]), [read(FILES[0]), read(FILES[0])], [delegate, read(FILES[1])], failing],
      agents: { SURVEY: [...LOOKUPS, record, REPORT] },
    },
  });
  const summary = (events) => {
    const ends = new Map(events.filter(({ type }) => type === 'tool.completed').map((end) => [end.callId, end]));
    const line = ({ agent, tool, files = [], callId }) => {
      const { status, exitCode } = ends.get(callId) as { status: string; exitCode?: number };
      return [agent ? 'subagent' : 'main', tool, ...files, status, exitCode].filter(Boolean).join(' ');
    };
    return events
      .filter(({ type }) => type === 'tool.requested')
      .map(line)
      .sort();
  };
  const live = summary(repo.events());
  expect(live.filter((line) => line.startsWith('main'))).toEqual([
    'main invoke_agent ok',
    'main read_file auth/middleware.py ok',
    ...Array(3).fill('main read_file auth/routes.py ok'),
    'main run_shell_command failed 3',
  ]);
  expect(live.filter((line) => line.startsWith('subagent'))).toHaveLength(LOOKUPS.length + 2);
  expect(repo.events('suggestion.made')).toEqual([]);
  expect(repo.events('subagent.finished')).toHaveLength(1);
  expect(lanes.agent('SURVEY').saw).toContain(LESSON);
  expect(JSON.stringify(repo.events())).toContain(record.input.text);

  expect(repo.json('import')).toMatchObject({ events: 0, knownCalls: live.length });
  const fresh = repoFor(geminiDriver);
  must(fresh, 'import', `${repo.home}/.gemini/tmp`);
  expect(summary(fresh.events())).toEqual(live);
  expect(new Set(fresh.events().map(({ session }) => session)).size).toBe(1);
});

it('asks the person in the terminal, and delegates on Always', async () => {
  const repo = repoFor(geminiDriver);
  const left = [...LOOKUPS];
  const turn = (request) => {
    const tool = ['ask_user', 'invoke_agent'].find((name) => request.news.includes(`${name}({`));
    if (tool) left.length = 0;
    return tool ? copyCall(tool)(request) : (left.shift() ?? { text: 'All finished.' });
  };
  const script = { main: Array(12).fill(turn), agents: { '[orch:': [read(FILES[0]), REPORT] } };
  const terminal = await openGemini({ project: repo.root, script });
  onTestFinished(terminal.close);
  await terminal.waitFor('Type your message', 90_000);
  await terminal.type('go');
  await terminal.press('Enter');
  expect(await terminal.waitFor('Delegate this once', 90_000)).toContain('the auth module');
  await terminal.press('Down', 'Down', 'Enter');
  await terminal.waitFor('All finished.', 60_000);
  expect(repo.events('suggestion.made')).toMatchObject([{ action: 'ask' }]);
  expect(repo.json('replay').preferences).toEqual({ exploration: 'always' });
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
});
