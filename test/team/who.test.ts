import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openProject } from '../../src/entry/library/open.js';
import { keepPresence, presenceOf } from '../../src/features/team/registry.js';
import { adapterOf } from '../../src/hosts/opencode/adapter.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { processOf } from '../../src/platform/processes.js';
import { governed, working } from '../intents/support.js';
import { kill, startServer, wiredCommand } from '../served/support.js';
import { fakeClock } from '../support/examples.js';
import { CLI, HOOK, Repo, scratch } from '../support/repo.js';
import { liveIds, who, workTree } from './support.js';

const payload = (repo: Repo, hook_event_name: string, session_id = 'driven') =>
  JSON.stringify({ session_id, hook_event_name, cwd: repo.root, source: 'startup', prompt: 'go' });

describe('orch who', () => {
  it('lists the sessions of every work tree, from any of them, and as an MCP tool', async () => {
    const repo = governed();
    expect(repo.orch('who').stdout).toBe('No session is live in this clone.\n');
    const tree = workTree(repo, 'tokens');
    const ann = working(tree, 'AUTH', 'ann');
    ann.edit('auth/a.txt', 'one', 'ann');
    ann.edit('shared.txt', 'one', 'ann');
    ann.edit('shared.txt', 'ann', 'one');
    ann.shell('git commit -am "Rotate them"');
    ann.stop();
    working(repo, undefined, 'bob');
    const listed = repo.json('who');
    expect(listed).toMatchObject([
      { session: 'bob', host: 'claude', worktree: repo.root, branch: 'main', intent: null, files: [] },
      { session: 'ann', worktree: tree.root, branch: 'tokens', intent: 'AUTH', files: ['auth/a.txt'] },
    ]);
    expect(Date.now() - Date.parse(listed[0].lastActivity)).toBeLessThan(60_000);
    expect(tree.json('who')).toEqual(listed);
    const { stdout } = repo.orch('who');
    expect(stdout).toMatch(/session ann, active .*\n {2}tokens · AUTH Rotate tokens · .*"Rotate them"\n.*auth\/a.txt/);

    const client = new Client({ name: 'test', version: '1' });
    const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: repo.root, env: repo.env };
    await client.connect(new StdioClientTransport(server));
    onTestFinished(() => client.close());
    expect((await client.callTool({ name: 'who' })).content[0].text).toContain(`in ${tree.root}\n  tokens · AUTH`);
    expect(repo.read('.claude/settings.local.json')).toContain('mcp__orch__who');
    expect(repo.git('status', '--porcelain', '-uall')).not.toContain('team');
  });

  it('follows a session into another work tree, but not after its subagent', () => {
    const repo = governed();
    const tree = workTree(repo, 'tokens');
    repo.env.CLAUDE_PROJECT_DIR = repo.root;
    const ann = working(repo, 'AUTH', 'ann');
    ann.subagent('helper').send('SubagentStart', { cwd: tree.root });
    expect(who(repo)).toMatchObject([{ worktree: repo.root }]);
    ann.send('Stop', { cwd: tree.path('auth') });
    expect(who(repo)).toMatchObject([{ worktree: tree.root, branch: 'tokens' }]);
  });

  it('works in a subfolder of a repository, and without git', () => {
    const top = new Repo(scratch());
    top.git('init', '-q', '-b', 'main');
    const [inner, bare] = [new Repo(top.path('apps/web')), new Repo(scratch())];
    for (const repo of [inner, bare]) {
      repo.write('.orchestration/hook_registry.json', '{}');
      working(repo).write('src/a.js', 'new');
    }
    expect(who(inner)).toMatchObject([{ worktree: top.root, branch: 'main', files: ['src/a.js'] }]);
    expect(who(bare)).toMatchObject([{ worktree: bare.root, branch: null, files: ['src/a.js'] }]);
  });

  it('passes over a damaged entry, which its session writes anew', () => {
    const repo = governed();
    const ann = working(repo, 'AUTH', 'ann');
    const dir = join(repo.project.common, 'team/live');
    for (const name of readdirSync(dir)) writeFileSync(join(dir, name), '0.1.0 {"session"');
    expect(liveIds(repo)).toEqual([]);
    expect(ann.read('shared.txt').notice).toBe('');
    expect(liveIds(repo)).toEqual(['ann']);
  });
});

describe('a session is live', () => {
  it('until it ends, and again with its files when it is resumed', () => {
    const repo = governed();
    const ann = working(repo, 'AUTH', 'ann');
    ann.edit('auth/a.txt', 'one', 'ann');
    ann.send('SessionEnd');
    expect(who(repo)).toEqual([]);
    ann.start('resume');
    expect(who(repo)).toMatchObject([{ intent: 'AUTH', files: ['auth/a.txt'] }]);
  });

  it.each([true, false])('until /clear replaces it, with its end reported: %s', (isReported) => {
    const repo = governed();
    const wait = fakeClock();
    working(repo, undefined, 'other');
    wait(1);
    const old = working(repo, undefined, 'old');
    if (isReported) old.send('SessionEnd');
    repo.quickSession('new').start('clear');
    expect(liveIds(repo)).toEqual(['new', 'other']);
  });

  const NODE_DRIVER = `
    const [command, ...payloads] = process.argv.slice(1);
    for (const input of payloads) require('child_process').execSync(command, { input });
    console.log('ready');
    process.stdin.resume();`;
  const SHELL_DRIVER = 'for one in "$@"; do echo "$one" | sh -c "$0" >/dev/null; done; echo ready; read -r _';

  it.each([
    ['a program that runs the wired command', [process.execPath, '-e', NODE_DRIVER], wiredCommand],
    ['a program whose shell stays in between', [process.execPath, '-e', NODE_DRIVER], () => `node ${HOOK} claude; :`],
    ['a shell script', ['sh', '-c', SHELL_DRIVER], wiredCommand],
  ])('until its host is killed: %s', async (_, [program, ...args], commandOf) => {
    const repo = governed();
    const payloads = ['SessionStart', 'UserPromptSubmit'].map((event) => payload(repo, event));
    const host = spawn(program, [...args, commandOf(repo), ...payloads], { cwd: repo.root, env: repo.env });
    onTestFinished(() => kill(host));
    await once(host.stdout, 'data');
    expect(liveIds(repo)).toEqual(['driven']);
    await kill(host);
    expect(liveIds(repo)).toEqual([]);
  });

  it('until its server is killed, and again if its host goes on without one', async () => {
    const repo = governed();
    const server = await startServer(repo);
    const send = (event: string) => repo.run('sh', ['-c', wiredCommand(repo)], payload(repo, event));
    send('SessionStart');
    expect(liveIds(repo)).toEqual(['driven']);
    await kill(server);
    expect(liveIds(repo)).toEqual([]);
    send('UserPromptSubmit');
    expect(liveIds(repo)).toEqual(['driven']);
  });

  it("not because a later process has its host's id", () => {
    const repo = governed();
    working(repo, undefined, 'ann');
    const held = presenceOf(repo.project, 'ann');
    keepPresence(repo.project, { ...held, owner: { host: { ...held.owner.host, started: 'earlier' } } });
    expect(liveIds(repo)).toEqual([]);
  });

  it('for two idle hours where no process vouches for it, and for a week where one does', () => {
    const repo = governed();
    const wait = fakeClock();
    for (const id of ['waiting', 'container']) working(repo, undefined, id);
    const held = presenceOf(repo.project, 'container');
    keepPresence(repo.project, { ...held, owner: { host: { machine: 'other', pid: 2 ** 30, started: '1' } } });
    openProject(repo.root).turn('program', 'start');
    const created = { hook: 'event', input: { type: 'session.created', properties: { sessionID: 'silent' } } };
    runHook(adapterOf('opencode'), JSON.stringify(created), {}, repo.root);
    wait(119);
    expect(liveIds(repo)).toEqual(['container', 'program', 'silent', 'waiting']);
    wait(2);
    expect(liveIds(repo)).toEqual(['waiting']);
    wait(7 * 24 * 60);
    expect(liveIds(repo)).toEqual([]);
  });
});

it('learns of a process from ps, as on macOS', () => {
  const found = processOf(process.pid, 'darwin');
  expect(found).toMatchObject({
    parent: process.ppid,
    isZombie: false,
    mark: { started: expect.stringMatching(/\d{4}$/) },
  });
  expect(processOf(2 ** 22 + 1, 'darwin')).toBeUndefined();
});
