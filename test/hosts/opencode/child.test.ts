import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { lastRuns } from '../../../src/hosts/last-run.js';
import { CLI, HOOK, Repo, scratch } from '../../support/repo.js';
import { gatedRepo, installForUser, isRunning, watchNode, wireAsReleaseOne } from './processes.js';

const PLUGIN = '.opencode/plugins/orch.js';
const DENIED = expect.stringContaining('no intent is selected');

/** Loads the plugins as a client does, makes a call for each line of its input, and ends only when nothing holds it. */
const CLIENT = `
  import { readFileSync } from 'node:fs';
  import { createInterface } from 'node:readline';
  const [toasts, all, config] = [[], [], { plugin: process.argv.slice(1) }];
  const client = { tui: { showToast: ({ body }) => toasts.push(body.message) } };
  for (const url of config.plugin) {
    const { default: plugin, Orch = plugin.server } = await import('data:text/javascript;base64,' + readFileSync(new URL(url), 'base64'));
    all.push(await Orch({ client, directory: process.cwd() }));
  }
  const fire = async (name, ...args) => { for (const hooks of all) await hooks[name]?.(...args); };
  await fire('config', config);
  let calls = 0;
  for await (const tool of createInterface(process.stdin)) {
    const input = { tool, sessionID: 's', callID: 'c' + calls++ };
    const call = tool === 'dispose' ? fire(tool) : fire('tool.execute.before', input, { args: { filePath: 'b.py' } });
    const denial = await call.catch(({ message }) => message);
    console.log(JSON.stringify({ denial, toasts, server: config.mcp?.orch.command }));
  }`;

function open(repo: Repo, { plugins = [repo.path(PLUGIN)], inChild = '' } = {}) {
  const watch = watchNode(inChild);
  const args = ['--input-type=module', '-e', CLIENT, ...plugins.map((path) => pathToFileURL(path).href)];
  const env = { ...repo.env, ...watch.env };
  const client = spawn(process.execPath, args, { cwd: repo.root, env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void client.kill('SIGKILL'));
  const lines = createInterface(client.stdout)[Symbol.asyncIterator]();
  async function call(tool = 'write') {
    client.stdin.write(`${tool}\n`);
    return JSON.parse((await lines.next()).value);
  }
  return { ...watch, client, call };
}

const expectEnded = (pid) => expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
const refused = (repo) => repo.events('tool.refused').map(({ callId }) => callId);

describe('"orch hook HOST --lines"', () => {
  it('answers each whole line as the one-shot command does', () => {
    const [repo, other] = [gatedRepo(), gatedRepo()];
    const lines = ['read', 'write'].map((tool) => {
      const output = { args: { filePath: 'é\u2028.py', content: 'é'.repeat(100_000) } };
      return JSON.stringify({ hook: 'tool.execute.before', input: { tool, sessionID: 's', callID: tool }, output });
    });
    lines.splice(1, 0, '', 'not JSON');
    const replies = lines.map((line) => other.run(process.execPath, [HOOK, 'opencode'], line).stdout || '{}\n');
    const served = repo.run(process.execPath, [CLI, 'hook', 'opencode', '--lines'], `${lines.join('\n')}\n{"cut`);
    expect(served).toMatchObject({ status: 0, stderr: '' });
    expect(served.stdout.replaceAll(repo.root, other.root)).toBe(`{"ready":true}\n${replies.join('')}`);
    expect(JSON.parse(replies[3])).toMatchObject({ deny: DENIED });
  });

  it('refuses an unknown host', () => {
    expect(new Repo(scratch()).orch('hook', 'nobody', '--lines')).toMatchObject({ status: 2, stdout: '' });
  });
});

describe.skipIf(process.platform === 'win32')("the plugin's child", () => {
  it.each([
    ['ends by itself', ({ client }) => client.stdin.end() && once(client, 'exit')],
    ['is killed', ({ client }) => client.kill('SIGKILL')],
    ['closes the project', ({ call }) => call('dispose')],
  ])('answers every hook, and ends when the client %s', async (_, end) => {
    const repo = gatedRepo();
    const session = open(repo);
    expect((await session.call('read')).denial).toBeUndefined();
    expect(await session.call()).toMatchObject({ denial: DENIED, toasts: [] });
    expect(session.hooks()).toEqual(['child']);
    expect(lastRuns(repo.project)).toMatchObject([{ host: 'opencode', route: 'server' }]);
    await end(session);
    await expectEnded(session.child());
  });

  it('is not started before a hook needs it', async () => {
    const { call, hooks } = open(gatedRepo());
    await call('dispose');
    expect(hooks()).toEqual([]);
  });

  it.each(['SIGKILL', 'SIGSTOP'])('is replaced after %s, with the gate shut throughout', async (signal) => {
    const repo = gatedRepo();
    const { call, child, hooks } = open(repo);
    await call();
    const first = child();
    process.kill(first, signal);
    for (const _ of [1, 2]) expect(await call()).toMatchObject({ denial: DENIED, toasts: [] });
    expect(refused(repo)).toEqual(['c0', 'c1', 'c2']);
    expect(hooks().filter((kind) => kind !== 'retry')).toEqual(['child', 'child']);
    await expectEnded(first);
  });

  const beforeReply = (act) => `const write = fs.writeSync;
    fs.writeSync = (fd, data, ...rest) => {
      if (fd === 1 && !String(data).includes('"ready"')) ${act};
      return write(fd, data, ...rest);
    };
    require('node:module').syncBuiltinESMExports();`;
  const RETRIED = ['child', 'retry', 'child', 'retry', 'child', 'retry', 'once'];

  it.each([
    ['dies between the append and the reply', beforeReply("process.kill(process.pid, 'SIGKILL')"), RETRIED],
    ['prints something else', beforeReply("write(1, 'noise\\n')"), RETRIED],
    ['does not know the flag', "process.argv.push('--unknown')", RETRIED.map((kind) => kind.replace('retry', 'once'))],
  ])('is given up after three starts if it %s, and no event is lost or doubled', async (_, inChild, started) => {
    const repo = gatedRepo();
    const { call, hooks } = open(repo, { inChild });
    expect((await call('read')).denial).toBeUndefined();
    for (const _ of [1, 2]) expect(await call()).toMatchObject({ denial: DENIED, toasts: [] });
    expect(hooks()).toEqual(started);
    expect(refused(repo)).toEqual(['c1', 'c2']);
    expect(repo.events('session.started')).toHaveLength(1);
    expect(repo.events('tool.requested').filter(({ callId }) => callId === 'c0')).toHaveLength(1);
  });

  it('runs on another Node when the wired one has moved, passing over an old one, and says so once', async () => {
    const repo = gatedRepo();
    const [old, recent] = [scratch(), scratch()];
    writeFileSync(join(old, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    symlinkSync(process.execPath, join(recent, 'node'));
    repo.env.PATH = `${old}:${recent}:${repo.env.PATH}`;
    repo.write(PLUGIN, repo.read(PLUGIN).replaceAll(process.execPath, join(old, 'gone')));
    const { call, hooks } = open(repo);
    await call();
    const toasts = [expect.stringContaining('the Node that "orch init" named is gone')];
    expect(await call()).toEqual({ denial: DENIED, toasts, server: [join(recent, 'node'), CLI, 'mcp'] });
    expect(hooks()).toEqual(['child']);
  });

  it('is the orch on the PATH when the package has moved', async () => {
    const repo = gatedRepo();
    const bin = scratch();
    symlinkSync(CLI, join(bin, 'orch'));
    repo.env.PATH = `${bin}:${repo.env.PATH}`;
    repo.write(PLUGIN, repo.read(PLUGIN).replace(HOOK, join(bin, 'gone')));
    expect(await open(repo).call()).toEqual({ denial: DENIED, toasts: [], server: ['orch', 'mcp'] });
  });
});

describe.skipIf(process.platform === 'win32')("the user's plugin", () => {
  it.each(['opencode', 'kilo'])('of %s lies in its config folder, and imports no package', (host) => {
    const repo = new Repo(scratch());
    const path = installForUser(repo, host);
    expect(path).toBe(join(repo.home, '.config', host, 'plugins/orch.js'));
    expect(readFileSync(path, 'utf8')).not.toMatch(/ from "(?!node:)/);
    const XDG_CONFIG_HOME = scratch();
    expect(installForUser(repo, host, { XDG_CONFIG_HOME })).toBe(join(XDG_CONFIG_HOME, host, 'plugins/orch.js'));
  });

  it('starts nothing, adds no server and writes nothing outside a project', async () => {
    const folder = new Repo(scratch());
    const { call, hooks } = open(folder, { plugins: [installForUser(folder)] });
    expect(await call()).toEqual({ toasts: [] });
    expect([hooks(), readdirSync(folder.root), readdirSync(folder.home)]).toEqual([[], [], ['.config']]);
  });

  it("gates from a subfolder where the project's plugin is not loaded", async () => {
    const repo = gatedRepo();
    const { call } = open(new Repo(repo.path('auth'), repo.home), { plugins: [installForUser(repo)] });
    expect(await call()).toEqual({ denial: DENIED, toasts: [], server: [process.execPath, CLI, 'mcp', '--user'] });
  });

  it.each([
    ['of this release', () => {}, ['child']],
    ['of release 1', (repo) => wireAsReleaseOne(repo), ['once', 'once', 'once']],
    ['of release 1 whose Node is gone', (repo) => wireAsReleaseOne(repo, 'opencode', repo.path('gone')), ['child']],
  ])("beside a project's plugin %s has each call handled once", async (_, wire, started) => {
    const repo = gatedRepo();
    wire(repo);
    const { call, hooks } = open(repo, { plugins: [installForUser(repo), repo.path(PLUGIN)] });
    await call('read');
    expect((await call()).denial).toEqual(DENIED);
    expect(hooks()).toEqual(started);
  });
});
