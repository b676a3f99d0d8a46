/** The client runs Claude Code's hooks beside its own, and denies a call when any of them fails. */
import { dirname } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { copilot } from '../../src/hosts/copilot/index.js';
import { bash } from '../hosts/copilot/client.js';
import { CLAUDE_FILE, HOOK_FILE, OLD_SHARED, replaceIn, repoWith, rewire, wiredFor } from '../hosts/copilot/wiring.js';
import { pathWith } from '../served/support.js';
import { HOOK, type Repo } from '../support/repo.js';
import { installCopilot, runCopilot } from './rig/copilot/host.js';

const DIST = dirname(HOOK);
const NO_ORCH = '/usr/bin:/bin';

beforeAll(async () => void (await installCopilot()));

async function attempt(repo: Repo, env = {}, untrusted = false) {
  const script = { main: [bash('echo it ran')] };
  const { lanes, stdout } = await runCopilot({ project: repo.root, home: repo.home, script, env, untrusted });
  return { ran: lanes.main.results[0].text.startsWith('it ran'), stdout, tools: lanes.main.requests[0].tools };
}

const recorded = (repo: Repo) =>
  repo
    .events()
    .flatMap(({ type, host }) => (type === 'session.started' ? host : type === 'tool.completed' ? 'call' : []));

const move = (repo: Repo) => replaceIn(repo, DIST, '/gone/dist');
const withOrch = (repo: Repo, script: string) => ({
  PATH: pathWith(repo, 'orch', script).replace(/:.*/, `:${NO_ORCH}`),
});
const OLDER_ORCH = '[ "$2" = claude ] || { echo "orch: unknown host" >&2; exit 2; }';

function share(repo: Repo, hosts: string[]) {
  repo.git('add', '-f', CLAUDE_FILE, ...(hosts.includes('copilot') ? [HOOK_FILE] : []));
  repo.orch('init');
}

/** Each spoils the wiring, and may give the client's environment. */
const STALE: Record<string, (repo: Repo, hosts: string[]) => object | undefined> = {
  'the package gone, and no orch on the PATH': (repo) => void move(repo),
  'the package gone, and an older orch on the PATH': (repo) => {
    move(repo);
    return withOrch(repo, OLDER_ORCH);
  },
  'the package gone, and an orch whose Node is gone': (repo) => {
    move(repo);
    return withOrch(repo, 'exec no-node');
  },
  'a Node that cannot start': (repo) => void replaceIn(repo, process.execPath, '/bin/false'),
  'shared files, and no orch on the PATH': (repo, hosts) => void share(repo, hosts),
  'shared files, and an older orch on the PATH': (repo, hosts) => {
    share(repo, hosts);
    return withOrch(repo, OLDER_ORCH);
  },
};

describe.each([[['claude']], [['claude', 'copilot']]])('wired for %j', (hosts) => {
  const once = hosts.includes('copilot') ? ['copilot', 'call'] : [];

  it("records a call at most once, and never as Claude Code's", async () => {
    const repo = wiredFor(...hosts);
    // As in a client that was started from Claude Code's shell.
    expect(await attempt(repo, { CLAUDE_CODE_ENTRYPOINT: 'cli' })).toMatchObject({ ran: true });
    expect(recorded(repo)).toEqual(once);
  });

  it('does the same with the Node that was wired gone', async () => {
    const repo = wiredFor(...hosts);
    replaceIn(repo, process.execPath, '/gone/node');
    expect(await attempt(repo)).toMatchObject({ ran: true });
    expect(recorded(repo)).toEqual(once);
  });

  it.each(Object.keys(STALE))('blocks nothing with %s', async (name) => {
    const repo = wiredFor(...hosts);
    expect(await attempt(repo, { PATH: NO_ORCH, ...STALE[name](repo, hosts) })).toMatchObject({ ran: true });
    expect(recorded(repo)).toEqual([]);
  });

  it("runs release 1's hooks without harm while their paths hold", async () => {
    const repo = wiredFor(...hosts);
    rewire(repo, `${process.execPath} ${HOOK} claude`);
    expect(await attempt(repo)).toMatchObject({ ran: true });
    expect(recorded(repo)).toEqual(once);
  });
});

it.each([
  [`${process.execPath} /gone/dist/hook.cjs claude`, ['init']],
  [`/gone/node ${HOOK} claude`, ['init', '--host', 'copilot']],
  [OLD_SHARED, ['init', '--host', 'copilot']],
])("is blocked by release 1's %s until %j", async (command, init) => {
  const repo = wiredFor('claude');
  rewire(repo, command);
  const env = withOrch(repo, 'exec no-node');
  expect(await attempt(repo, env)).toMatchObject({ ran: false });
  repo.orch(...init);
  expect(await attempt(repo, env)).toMatchObject({ ran: true });
});

it("is blocked by release 1's form for Windows until init", async () => {
  const repo = wiredFor('claude');
  rewire(repo, process.execPath, [HOOK, 'claude']);
  expect(await attempt(repo)).toMatchObject({ ran: false });
  repo.orch('init');
  expect(await attempt(repo)).toMatchObject({ ran: true });
});

it("gets the server from Claude Code's plugin where .mcp.json is the team's, and init asks for no other", async () => {
  const repo = repoWith({ '.mcp.json': '{ "mcpServers": {} }' });
  expect(repo.json('init', '--host', 'claude', 'copilot').notes.join()).not.toContain('no server');
  expect((await attempt(repo)).tools).toContain('orch-select_active_intent');
});

it('tells the person that the package is gone', async () => {
  const repo = wiredFor('copilot');
  move(repo);
  expect((await attempt(repo, { PATH: NO_ORCH })).stdout).toContain('orch has moved or is gone');
});

it("gets the server from the user's wiring in a folder that is not trusted, where the project's is not run", async () => {
  const repo = wiredFor('copilot');
  await attempt(repo, {}, true);
  expect(recorded(repo)).toEqual([]);
  repo.orch('init', '--user', '--host', 'copilot');
  expect((await attempt(repo, {}, true)).tools).toContain('orch-select_active_intent');
  expect(recorded(repo)).toEqual(['copilot', 'call']);
});

it.each([
  [{ '.github/copilot/settings.json': true }, true],
  [{ '.github/copilot/settings.local.json': true }, true],
  [{ '.claude/settings.json': true }, true],
  [{ '.claude/settings.local.json': true, '.github/copilot/settings.json': false }, false],
  [{ [HOOK_FILE]: true }, true],
  [{ 'home/.copilot/settings.json': true }, false],
])('agrees with doctor on disableAllHooks in %j', async (files, isOff) => {
  const repo = wiredFor('copilot');
  const env = { COPILOT_HOME: repo.path('home/.copilot'), COPILOT_ALLOW_ALL: 'true' };
  for (const [file, disableAllHooks] of Object.entries(files))
    repo.write(file, JSON.stringify({ ...(file === HOOK_FILE && JSON.parse(repo.read(file))), disableAllHooks }));
  await attempt(repo, env);
  const named = copilot.hooksOff({ top: repo.root, home: repo.home, env, scope: 'project' });
  expect([named !== undefined, recorded(repo).length === 0]).toEqual([isOff, isOff]);
});
