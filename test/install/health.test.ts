import { describe, expect, it } from 'vitest';
import { isOurHandler, wiredPaths } from '../../src/hosts/install/wiring.js';
import { wiredByReleaseOne } from '../promises/wired.js';
import { startServer, wiredSession } from '../served/support.js';
import { HOOK, Repo } from '../support/repo.js';

const LOCAL = '.claude/settings.local.json';
const firstLine = (repo: Repo) => repo.orch('status').stdout.split('\n')[0];
const hooksFinding = (repo: Repo) => repo.json('doctor').findings.find(({ subject }) => subject === 'hooks');

describe('a command of an earlier release', () => {
  const shellWord = (text: string) => (/^[\w./]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

  function expectPaths(handler: object, node: string, script: string) {
    expect(wiredPaths(JSON.stringify(handler))).toEqual([{ node, script }]);
    expect(isOurHandler(handler)).toBe(true);
  }

  it.each(['/plain', '/with space', "/it's a 'b", '/say "so"'])('is recognised with its paths under %s', (dir) => {
    const [client, node, script] = [`${dir}/dist/hook.sh`, `${dir}/node`, `${dir}/dist/hook.cjs`];
    const words = `${shellWord(node)} ${shellWord(script)} claude`;
    const body = String.raw`if [ -r "$1" ]; then . "$1"; else orch hook "$4" 2>/dev/null || echo "{\"a\":\"b c\"}"; fi`;
    const starts = [`orch_hook() { ${body}; }; orch_hook`, `exec sh -c '${body}' sh`];
    for (const command of [words, ...starts.map((start) => `${start} ${shellWord(client)} ${words}`)])
      expectPaths({ command }, node, script);
  });

  it('is recognised as it was written on Windows', () => {
    const [node, script] = [String.raw`C:\Program Files\nodejs\node.exe`, String.raw`C:\O'Neil\orch\dist\hook.cjs`];
    for (const operator of ['', '& '])
      expectPaths({ command: `${operator}"${node}" "${script}" gemini` }, node, script);
    expectPaths({ command: node, args: [script, 'claude'] }, node, script);
  });

  it.each([
    ['claude', LOCAL],
    ['codex', '.codex/hooks.json'],
    ['gemini', '.gemini/settings.json'],
  ])("in %s's shared file is named by doctor, replaced by init and removed by uninstall", (host, file) => {
    const repo = Repo.create();
    repo.write(file, '{}');
    repo.git('add', '--force', file);
    repo.orch('init', '--host', host);
    const today = JSON.parse(repo.read(file));
    const command = `if command -v orch >/dev/null 2>&1; then orch hook ${host}; fi`;
    repo.write(
      file,
      JSON.stringify(today, (key, value) => (key === 'command' ? command : value)),
    );
    repo.commit();
    const clone = repo.clone();
    expect(repo.orch('doctor').stdout).toContain('from an earlier release, and can fail in PowerShell');
    clone.orch('uninstall');
    expect(clone.run('git', ['grep', 'orch hook']).stdout).toBe('');
    repo.orch('init', '--host', host);
    expect(JSON.parse(repo.read(file))).toEqual(today);
  });
});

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
