import { describe, expect, it } from 'vitest';
import { hookCommand, isOurHandler, wiredPaths } from '../../src/hosts/install/wiring.js';
import { shellWord } from '../../src/platform/shell-word.js';
import { wiredByReleaseOne } from '../promises/wired.js';
import { startServer, wiredSession } from '../served/support.js';
import { HOOK, Repo } from '../support/repo.js';

const LOCAL = '.claude/settings.local.json';
const firstLine = (repo: Repo) => repo.orch('status').stdout.split('\n')[0];
const hooksFinding = (repo: Repo) => repo.json('doctor').findings.find(({ subject }) => subject === 'hooks');

it.each(['/plain', '/with space', "/it's a 'b", '/say "so"'])(
  'finds the paths under %s in each form of command',
  (dir) => {
    const [node, script] = [`${dir}/node`, `${dir}/dist/hook.cjs`];
    const words = `${shellWord(node)} ${shellWord(script)} claude`;
    const sourced = [true, false].map((anyShell) =>
      hookCommand('claude', { scope: 'user', event: 'SessionStart', anyShell }).replace(
        /(orch_hook|' sh) ['/].*$/,
        (_, start) => `${start} ${shellWord(`${dir}/dist/hook.sh`)} ${words}`,
      ),
    );
    for (const command of [words, ...sourced]) {
      expect(wiredPaths(JSON.stringify(command))).toEqual([{ node, script }]);
      expect(isOurHandler({ command })).toBe(true);
    }
  },
);

describe('status', () => {
  it('is not "on" in a clone where nothing is wired, though the instructions for Codex came along', () => {
    const repo = Repo.create();
    repo.orch('init', '--host', 'codex');
    repo.commit();
    expect(firstLine(repo)).toMatch(/ on, /);
    const clone = repo.clone();
    expect(firstLine(clone)).toContain('not wired');
    expect(clone.json('status')).toMatchObject({ enabled: true, wiring: { state: 'unwired' }, lastRuns: [] });
  });

  it.each([
    [process.execPath, '/gone/node'],
    [HOOK, '/gone/dist/hook.cjs'],
  ])('is not "on" once a wired path is gone', (path, gone) => {
    const repo = Repo.create();
    repo.write(LOCAL, repo.read(LOCAL).replaceAll(path, gone));
    expect(firstLine(repo)).toContain('broken');
    expect(repo.json('status').wiring).toMatchObject({ state: 'broken', problems: [expect.stringContaining(gone)] });
  });
});

describe('doctor', () => {
  it('says whether hooks ran, by which route, and why by Node', async () => {
    const repo = Repo.create();
    expect(hooksFinding(repo).message).toContain('none has run');
    wiredSession(repo).search('x');
    expect(hooksFinding(repo)).toMatchObject({
      level: 'warning',
      message: expect.stringContaining('no server answered'),
    });
    repo.env.HOME = repo.path('.mcp.json');
    expect(hooksFinding(repo).message).toContain('the server cannot use');
    repo.env.HOME = repo.home;
    await startServer(repo);
    wiredSession(repo).search('y');
    expect(hooksFinding(repo).level).toBe('ok');
    expect(repo.json('status').lastRuns).toMatchObject([{ host: 'claude', route: 'server' }]);
    expect(repo.orch('status').stdout).toContain("in Claude Code, answered by the session's server");
  });

  it("only warns of release 1's wiring, which init then replaces", () => {
    const repo = wiredByReleaseOne();
    repo.session('later').search('x');
    const { findings } = repo.json('doctor');
    expect(findings.filter(({ level }) => level === 'broken')).toEqual([]);
    expect(findings[0]).toMatchObject({ level: 'warning', message: expect.stringContaining('faster') });
    expect(hooksFinding(repo).message).toContain('earlier release');
    expect(firstLine(repo)).toMatch(/ on, /);
    repo.orch('init');
    expect(JSON.parse(repo.read(LOCAL)).hooks.Stop).toHaveLength(1);
    expect(repo.json('status').wiring.problems).toEqual([]);
  });
});
