/** A machine on which the server cannot take hooks, and wiring whose paths have gone. */
import { once } from 'node:events';
import { chownSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { namesIn } from '../../src/platform/files.js';
import { governed } from '../intents/support.js';
import { callIds, payload } from '../support/faults.js';
import { HOOK, type Repo, scratch } from '../support/repo.js';
import { repoFor, write } from './story.js';
import {
  deskOf,
  kill,
  lastRoute,
  pathWith,
  patient,
  runFolder,
  spawnServer,
  startServer,
  viaClient,
  viaServer,
  wiredCommand,
} from './support.js';

const CLIENT = join(dirname(HOOK), 'hook.sh');
const START = payload('', { hook_event_name: 'SessionStart' });

/** The server speaks MCP and ends cleanly, and meanwhile Node keeps the gate. */
async function expectNodeToAnswer(repo: Repo, env = {}) {
  const server = spawnServer(repo, env);
  onTestFinished(() => kill(server));
  server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
  expect(String(await once(server.stdout, 'data'))).toContain('select_active_intent');
  expect(viaClient(repo, write('w'), { env })).toContain('"deny"');
  expect([lastRoute(repo), callIds(repo)]).toEqual(['node', ['w']]);
  server.stdin.end();
  expect(await once(server, 'exit')).toEqual([0, null]);
}

/** A PATH with the tools that the client and the engine use, and neither `node` nor `orch`. */
function barePath(repo: Repo) {
  const dir = scratch();
  for (const tool of ['sh', 'cat', 'mkdir', 'git']) {
    symlinkSync(repo.run('sh', ['-c', `command -v ${tool}`]).stdout.trim(), join(dir, tool));
  }
  return dir;
}

describe('Node answers', () => {
  it('without mkfifo', async () => {
    const repo = governed();
    await expectNodeToAnswer(repo, { PATH: barePath(repo) });
    expect(namesIn(runFolder(repo))).toEqual([]);
  });

  it.each([undefined, '/dev/null'])('when HOME is %s', (HOME) => expectNodeToAnswer(governed(), { HOME }));

  it('when the run folder is a symbolic link, and what it leads to is left alone', async () => {
    const [repo, elsewhere] = [governed(), scratch()];
    writeFileSync(join(elsewhere, 'notes-99999999.txt'), '');
    mkdirSync(dirname(runFolder(repo)), { recursive: true });
    symlinkSync(elsewhere, runFolder(repo));
    await expectNodeToAnswer(repo);
    expect(readdirSync(elsewhere)).toEqual(['notes-99999999.txt']);
  });

  it.runIf(process.getuid() === 0)("when the run folder is another user's, even with a server in it", async () => {
    const repo = governed();
    const first = await startServer(repo);
    chownSync(runFolder(repo), 12345, 12345);
    await expectNodeToAnswer(repo);
    expect(readdirSync(runFolder(repo)).filter((name) => name.startsWith('server'))).toEqual([`server-${first.pid}`]);
  });

  it('when the disk is too full for the request, and the server again once it is not', async () => {
    const repo = governed();
    const command = `ln -s /dev/full ${deskOf(repo, await startServer(repo))}/$$.request; ${wiredCommand(repo)}`;
    expect(viaClient(repo, write('full'), { command, env: patient(repo) })).toContain('"deny"');
    expect(lastRoute(repo)).toBe('node');
    viaServer(repo, write('free'));
    expect(callIds(repo)).toEqual(['full', 'free']);
  });

  it('when the client cannot read the payload for want of cat', async () => {
    const repo = governed();
    await startServer(repo);
    expect(viaClient(repo, write('w'), { env: { PATH: pathWith(repo, 'cat', 'exit 127') } })).toContain('"deny"');
  });
});

describe.each(['claude', 'codex'])("%s's wiring", (host) => {
  const moved = (repo: Repo, path: string, event = 'SessionStart') => ({
    command: wiredCommand(repo, host, event).replaceAll(path, '/moved'),
    env: { PATH: barePath(repo) },
  });

  it('lets calls through when the package is gone, and tells the person as a session starts', () => {
    const repo = repoFor(host);
    expect(viaClient(repo, write('w'), moved(repo, dirname(HOOK), 'PreToolUse'))).toBe('');
    expect(JSON.parse(viaClient(repo, START, moved(repo, dirname(HOOK)))).systemMessage).toContain('orch has moved');
  });

  it('tells the person once when only the script is gone', () => {
    const repo = repoFor(host);
    expect(JSON.parse(viaClient(repo, START, moved(repo, HOOK))).systemMessage).toContain('orch has moved');
    expect(viaClient(repo, write('w'), moved(repo, HOOK, 'PreToolUse'))).toBe('');
  });

  /** With a client that knows no Node of this machine. */
  function withoutNode(repo: Repo) {
    const { command, env } = moved(repo, process.execPath);
    const client = join(repo.home, 'hook.sh');
    writeFileSync(client, readFileSync(CLIENT, 'utf8').replace(/ \/[\w/]+\/bin\/node/g, ''));
    return { command: command.replace(CLIENT, client), env };
  }

  it('finds another Node, passing over one that is too old, and says so once', () => {
    const repo = repoFor(host);
    const options = withoutNode(repo);
    writeFileSync(join(options.env.PATH, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const nvm = join(repo.home, '.nvm/versions/node/v22.0.0/bin');
    mkdirSync(nvm, { recursive: true });
    symlinkSync(process.execPath, join(nvm, 'node'));
    const [first, second] = ['1', '2'].map((id) =>
      viaClient(
        repo,
        payload(id, { tool_input: { command: 'echo new > billing/b.txt' }, ...(host === 'codex' && { turn_id: 't' }) }),
        options,
      ),
    );
    for (const reply of [first, second]) expect(reply).toContain('"deny"');
    expect(JSON.parse(first).systemMessage).toContain('the hooks use another');
    expect(JSON.parse(second).systemMessage).toBeUndefined();
  });

  it('tells the person once when there is no Node at all', () => {
    const repo = repoFor(host);
    const options = withoutNode(repo);
    expect(JSON.parse(viaClient(repo, START, options)).systemMessage).toContain('finds no Node');
    expect(viaClient(repo, write('w'), options)).toBe('');
  });
});
