import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readFaults } from '../../src/engine/faults.js';
import { governed } from '../intents/support.js';
import { callIds, payload } from '../support/faults.js';
import { plainly, prompt, repoFor, tell, write } from './story.js';
import {
  deskOf,
  isServing,
  kill,
  lastRoute,
  pathWith,
  patient,
  runFolder,
  startServer,
  until,
  viaClient,
  viaServer,
  wiredCommand,
} from './support.js';
import { arm, hasFired, TRAPPED } from './trap.js';

describe.each(['claude', 'gemini'] as const)('each payload of a %s session is answered and recorded once', (host) => {
  it.each([
    ['SIGKILL', 'taken'],
    ['SIGKILL', 'appended'],
    ['SIGSTOP', 'taken'],
    ['SIGSTOP', 'decided'],
    ['SIGSTOP', 'appended'],
  ] as const)('with %s at the point "%s"', async (signal, point) => {
    const repo = repoFor(host);
    let server = signal === 'SIGSTOP' ? await startServer(repo, TRAPPED) : undefined;
    const told = await tell(host, repo, async (text) => {
      if (signal === 'SIGKILL') server = await startServer(repo, TRAPPED);
      const reply = viaClient(repo, text, { host, env: arm(repo, point, signal) });
      expect([hasFired(repo), lastRoute(repo)]).toEqual([true, 'node']);
      if (signal === 'SIGKILL') await kill(server);
      else await until(() => server.kill('SIGCONT') && isServing(repo, server));
      return reply;
    });
    expect(told).toEqual(await plainly(host));
  });
});

describe('the gate holds, and the call is recorded once, when the server', () => {
  it('was killed while idle', async () => {
    const repo = governed();
    await kill(await startServer(repo));
    expect(viaClient(repo, write('w'), { env: patient(repo) })).toContain('"deny"');
    expect(callIds(repo)).toEqual(['w']);
  });

  it('is frozen while idle, which only the first hook waits for', async () => {
    const repo = governed();
    const server = await startServer(repo);
    server.kill('SIGSTOP');
    expect(viaClient(repo, write('waits'))).toContain('"deny"');
    expect(viaClient(repo, write('does-not'), { env: patient(repo) })).toContain('"deny"');
    server.kill('SIGCONT');
    await until(() => isServing(repo, server));
    expect(viaServer(repo, write('served'))).toContain('"deny"');
    expect(callIds(repo)).toEqual(['waits', 'does-not', 'served']);
  });

  it('wakes with an old prompt in hand, long after the turn has moved on', async () => {
    const repo = governed();
    const server = await startServer(repo, TRAPPED);
    viaClient(repo, prompt, { env: arm(repo, 'decided', 'SIGSTOP') });
    expect(viaClient(repo, write('w'))).toContain('"deny"');
    await until(() => server.kill('SIGCONT') && isServing(repo, server));
    expect(repo.events('turn.started')).toHaveLength(1);
  });

  it('is of another build', async () => {
    const repo = governed();
    await startServer(repo);
    const link = readdirSync(runFolder(repo)).find((name) => name.endsWith(`-${process.pid}`));
    renameSync(join(runFolder(repo), link), join(runFolder(repo), `0123456789abcdef-${process.pid}`));
    expect(viaClient(repo, write('w'), { env: patient(repo) })).toContain('"deny"');
    expect([lastRoute(repo), callIds(repo)]).toEqual(['node', ['w']]);
  });

  it.each(['taken', 'appended'] as const)('throws at the point "%s", which no hook waits for', async (point) => {
    const repo = governed();
    await startServer(repo, TRAPPED);
    arm(repo, point, 'throw');
    expect(viaClient(repo, write('w'), { env: patient(repo) })).toContain('"deny"');
    expect(viaServer(repo, write('next'))).toContain('"deny"');
    expect(callIds(repo)).toEqual(['w', 'next']);
    expect(readFaults(repo.project)).toMatchObject([{ message: 'a scripted failure' }]);
  });

  it('has a pipe that nobody reads', async () => {
    const repo = governed();
    const bell = join(deskOf(repo, await startServer(repo)), 'bell');
    repo.run('sh', ['-c', 'rm "$0" && mkfifo "$0"', bell]);
    expect(viaClient(repo, write('w'), { env: { PATH: pathWith(repo, 'sleep', ':') } })).toContain('"deny"');
    expect([lastRoute(repo), callIds(repo)]).toEqual(['node', ['w']]);
  });
});

describe('leftovers', () => {
  it("of a killed client go with the next hook, and of a killed server with the next server's start", async () => {
    const repo = governed();
    const server = await startServer(repo);
    const desk = deskOf(repo, server);
    server.kill('SIGSTOP');
    const env = { ...repo.env, ...patient(repo) };
    const client = spawn('sh', ['-c', wiredCommand(repo)], { cwd: repo.root, env, detached: true });
    const killClient = () => client.signalCode ?? process.kill(-client.pid, 'SIGKILL');
    onTestFinished(() => void killClient());
    client.stdin.end(payload('abandoned'));
    await until(() => existsSync(join(desk, `${client.pid}.request`)));
    killClient();
    await once(client, 'exit');
    server.kill('SIGCONT');
    viaServer(repo, payload('next'));
    await until(() => readdirSync(desk).length === 2);
    expect(readdirSync(desk)).toEqual(['bell', 'pid']);

    await kill(server);
    await startServer(repo);
    expect(existsSync(desk)).toBe(false);
  });

  it.each(['stdin', 'SIGTERM', 'SIGHUP'] as const)('and the server are gone once %s ends it', async (how) => {
    const repo = governed();
    const server = await startServer(repo);
    viaServer(repo, payload('', { hook_event_name: 'Stop' }));
    if (how === 'stdin') server.stdin.end();
    else server.kill(how);
    expect(await once(server, 'exit')).toEqual([0, null]);
    expect(readdirSync(runFolder(repo))).toEqual([]);
  });
});
