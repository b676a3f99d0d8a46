import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { must } from '../../conformance/play.js';
import { CLI, Repo, scratch } from '../../support/repo.js';
import { gatedRepo, installForUser } from './processes.js';
import { SecondClient, shape } from './second-client.js';

const PLUGIN = '.opencode/plugins/orch.js';

describe('in OpenCode 2, the installed file', () => {
  /** Gives the plugin's id, and what ends it. */
  async function load(client: SecondClient, path: string) {
    for (const [name, value] of Object.entries(client.repo.env)) vi.stubEnv(name, value);
    const { default: plugin } = await import(`data:text/javascript;base64,${readFileSync(path, 'base64')}`);
    const end = await plugin.setup(client.context);
    onTestFinished(async () => {
      await end?.();
      vi.unstubAllEnvs();
    });
    return { id: plugin.id, end };
  }
  const write = (client: SecondClient) => client.call(client.create(), 'write', { path: 'b.py', content: '' });

  it("of the user gives way to a project's for as long as that is loaded", async () => {
    const repo = gatedRepo();
    const client = new SecondClient(repo);
    const [users, projects] = [await load(client, installForUser(repo)), await load(client, repo.path(PLUGIN))];
    expect([users.id, projects.id]).toEqual(['orch.user', 'orch']);
    await client.call(client.create(), 'read', { path: 'auth/tokens.py' });
    expect(repo.events('tool.completed')).toHaveLength(1);
    const [usersHook] = client.hooks.get('execute.before');
    const call = { ...shape('before'), tool: 'write', input: { path: 'b.py' } };
    await expect(usersHook(call)).resolves.toBeUndefined();
    await projects.end();
    await expect(usersHook(call)).rejects.toThrow('no intent is selected');
  });

  it('of the user does nothing in a folder until that becomes a project', async () => {
    const repo = new Repo(scratch());
    const client = new SecondClient(repo);
    await load(client, installForUser(repo));
    expect([await write(client), client.servers.size]).toEqual(['ok', 0]);
    repo.git('init', '-q');
    must(repo, 'init', '--host', 'kilo');
    must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
    expect(await write(client)).toContain('no intent is selected');
  });

  it("adds the server outside code mode, and keeps a team's own", async () => {
    const repo = gatedRepo();
    const [client, configured] = [new SecondClient(repo), new SecondClient(repo)];
    configured.servers.set('orch', 'theirs');
    for (const one of [client, configured]) await load(one, repo.path(PLUGIN));
    expect(client.servers.get('orch')).toEqual({
      type: 'local',
      command: [process.execPath, CLI, 'mcp'],
      codemode: false,
    });
    expect(configured.servers.get('orch')).toBe('theirs');
  });

  it.each([
    ['says once that orch has moved', false, [expect.stringContaining('Run "orch init" again')]],
    ['is silent for a teammate without orch', true, []],
  ])('%s, and lets calls go on', async (_, isTracked, notices) => {
    const repo = gatedRepo();
    if (isTracked) {
      repo.git('add', '-f', PLUGIN);
      must(repo, 'init', '--host', 'opencode');
    } else repo.write(PLUGIN, repo.read(PLUGIN).replace('hook.cjs', 'gone.cjs'));
    repo.env.PATH = scratch();
    const client = new SecondClient(repo);
    await load(client, repo.path(PLUGIN));
    for (const _ of [1, 2]) await client.prompt(client.create());
    expect([await write(client), client.notices]).toEqual(['ok', notices]);
  });
});
