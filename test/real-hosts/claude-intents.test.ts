import { existsSync } from 'node:fs';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { governed } from '../intents/support.js';
import { CLI, type Repo, scratch } from '../support/repo.js';
import { installClaude, openClaude, runClaude } from './rig/index.js';

/** The MCP tool is not among them: only what `init` wired can approve it. */
const args = ['--allowedTools', 'Read,Edit,Write,Bash,Agent'];
const TEAM = { '.mcp.json': '{ "mcpServers": {} }\n' };
const ROUTES = [
  { route: 'its own .mcp.json', files: {}, server: 'orch' },
  { route: "a local plugin, beside a team's .mcp.json", files: TEAM, server: 'plugin_orch_orch' },
];

const select = (id: string, server = 'orch') => ({
  tool: `mcp__${server}__select_active_intent`,
  input: { intent_id: id },
});
const bash = (command: string) => ({ tool: 'Bash', input: { command } });
const read = (repo: Repo, file: string) => ({ tool: 'Read', input: { file_path: repo.path(file) } });
const write = (repo: Repo, file: string) => ({
  tool: 'Write',
  input: { file_path: repo.path(file), content: 'new\n' },
});
const edit = (repo: Repo, file: string, from: string) => ({
  tool: 'Edit',
  input: { file_path: repo.path(file), old_string: from, new_string: from.toUpperCase() },
});
const refused = (text: string) => ({ isError: true, text: expect.stringContaining(text) });
const fine = { isError: false };

beforeAll(installClaude);

describe('intents in Claude Code, headless', () => {
  it('refuses an edit before the handshake, then holds the agent and its subagent to the scope', async () => {
    const repo = governed();
    const main = [
      [read(repo, 'auth/a.txt'), read(repo, 'billing/b.txt')],
      edit(repo, 'auth/a.txt', 'one'),
      select('AUTH'),
      edit(repo, 'auth/a.txt', 'two'),
      edit(repo, 'billing/b.txt', 'two'),
      bash('cd billing && echo x > b.txt'),
      { tool: 'Agent', input: { subagent_type: 'general-purpose', description: 'Help', prompt: 'LANE-1 Help.' } },
    ];
    const agents = { 'LANE-1': [write(repo, 'auth/sub.txt'), write(repo, 'billing/sub.txt')] };
    const { lanes } = await runClaude({ project: repo.root, args, script: { main, agents } });

    expect(lanes.main.requests[0]?.text).toContain('AUTH (Rotate tokens)');
    expect(lanes.main.results.slice(2, 7)).toMatchObject([
      refused('no intent is selected'),
      { ...fine, text: expect.stringContaining('Old tokens keep working') },
      fine,
      refused('It belongs to BILL'),
      refused('outside the scope of AUTH'),
    ]);
    expect(lanes.agent('LANE-1').saw).toContain('AUTH is selected');
    expect(lanes.agent('LANE-1').results).toMatchObject([fine, refused('outside the scope of AUTH')]);
    expect(repo.git('status', '--porcelain', 'auth', 'billing')).toBe(' M auth/a.txt\n?? auth/sub.txt');
    expect(repo.read('auth/a.txt')).toBe('one\nTWO\nthree\n');
    expect(repo.events('tool.completed').filter((event) => event.changes)).toMatchObject([
      { intent: 'AUTH', changes: [{ path: 'auth/a.txt', ranges: [{ start: 2, end: 2 }] }] },
      { intent: 'AUTH', agent: expect.any(String), changes: [{ path: 'auth/sub.txt' }] },
    ]);
  });

  it.each([
    { tool: 'Edit', attempt: (repo: Repo) => edit(repo, 'shared.txt', 'three') },
    { tool: 'Bash', attempt: () => bash('sed -i s/three/THREE/ shared.txt') },
  ])('tells the second of two clients on one file to read it again before its $tool', async ({ attempt }) => {
    const repo = governed();
    const main = [select('BILL'), read(repo, 'shared.txt'), edit(repo, 'shared.txt', 'one')];
    let first = '';
    const meanwhile = async () => {
      first = (await runClaude({ project: repo.root, args, script: { main } })).sessionId;
      return attempt(repo);
    };
    const second = [select('AUTH'), read(repo, 'shared.txt'), meanwhile, read(repo, 'shared.txt'), attempt(repo)];
    const { lanes } = await runClaude({ project: repo.root, args, script: { main: second } });
    expect(lanes.main.results.slice(2)).toMatchObject([refused('Read it again'), fine, fine]);
    expect(lanes.main.results[2]?.text).toContain(`${first}, under intent BILL`);
    expect(repo.read('shared.txt')).toBe('ONE\ntwo\nTHREE\n');
  });

  it.each(ROUTES)('selects from a subdirectory through $route', async ({ files, server }) => {
    const repo = governed(files);
    const main = [select('AUTH', server), bash('echo x > new.txt'), bash('echo x > ../billing/new.txt')];
    const { lanes } = await runClaude({ project: repo.root, cwd: 'auth', args, script: { main } });
    expect(lanes.main.results).toMatchObject([fine, fine, refused('billing/new.txt is outside')]);
    if (files === TEAM) expect(repo.read('.mcp.json')).toBe(TEAM['.mcp.json']);
  });

  it('keeps an intent selected from the shell when the session is resumed', async () => {
    const repo = governed();
    const options = { project: repo.root, home: scratch() };
    const main = [bash(`node ${CLI} intent select BILL`)];
    const { sessionId } = await runClaude({ ...options, args, script: { main } });
    const script = { main: [write(repo, 'billing/new.txt'), write(repo, 'auth/new.txt')] };
    const { lanes } = await runClaude({ ...options, args: [...args, '--resume', sessionId], script });
    expect(lanes.main.results.slice(-2)).toMatchObject([fine, refused('outside the scope of BILL')]);
    expect(repo.git('diff', '--name-only')).toBe('');
  });

  it('takes ORCH_INTENT in an untrusted checkout, and does not let the agent switch orch off', async () => {
    const repo = governed();
    const main = [write(repo, 'auth/new.txt'), bash(`node ${CLI} disable`), write(repo, 'billing/new.txt')];
    const env = { ORCH_INTENT: 'AUTH' };
    const { lanes } = await runClaude({ project: repo.root, trusted: false, env, args, script: { main } });
    expect(lanes.main.requests[0]?.text).toContain('Old tokens keep working');
    expect(lanes.main.results).toMatchObject([fine, { isError: true }, refused('outside the scope of AUTH')]);
  });
});

describe('intents in Claude Code, in a terminal', () => {
  const starts = ROUTES.flatMap((route) => ['.', 'auth'].map((cwd) => ({ ...route, cwd })));

  it.each(starts)('selects with no dialog through $route, started in $cwd', async ({ files, server, cwd }) => {
    const repo = governed(files);
    const main = [select('AUTH', server), write(repo, 'auth/new.txt'), { text: 'All finished.' }];
    const terminal = await openClaude({ project: repo.root, cwd, args, script: { main } });
    onTestFinished(terminal.close);
    await terminal.submit('go');
    await terminal.waitFor('All finished.');
    expect(terminal.lanes.main.results).toMatchObject([fine, fine]);
    expect(repo.events('intent.selected')).toMatchObject([{ intent: 'AUTH' }]);
    expect(existsSync(repo.path('auth/new.txt'))).toBe(true);
  });
});
