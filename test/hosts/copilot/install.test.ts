import { existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { copilot } from '../../../src/hosts/copilot/index.js';
import { HOOK, Repo, scratch } from '../../support/repo.js';
import { CLAUDE_FILE, HOOK_FILE, OLD_SHARED, replaceIn, repoWith, rewire, wiredFor } from './wiring.js';

const GONE = `${process.execPath} /gone/dist/hook.cjs claude`;
const THEIR_SERVERS = '{ "mcpServers": { "other": { "command": "other" } } }\n';

const findings = (repo: Repo) =>
  repo
    .json('doctor')
    .findings.filter(({ subject, message }) => subject.startsWith('Copilot') && !message.includes('PATH'))
    .map(({ level, message }) => `${level}: ${message}`);
const changed = (repo: Repo) => repo.git('status', '--short', '--', ':!.orchestration', ':!.gitattributes');
const homeOf = (repo: Repo) => new Repo(repo.home, repo.home);
const trust = (repo: Repo, dir = repo.root) =>
  homeOf(repo).write('.copilot/config.json', `// Managed.\n${JSON.stringify({ trustedFolders: [dir] })}`);

describe('init', () => {
  it("finds the client by its instructions, stays out of git's sight, and is taken back whole", () => {
    const repo = repoWith({ '.github/copilot-instructions.md': 'Never run `git push`.\n' });
    expect(repo.json('init').hosts).toEqual(['copilot']);
    expect(JSON.parse(repo.read('.github/mcp.json')).mcpServers).toHaveProperty('orch');
    expect([changed(repo), repo.json('init').changes]).toEqual(['', []]);
    expect(repo.orch('rules', 'suggest').stdout).toContain('.github/copilot-instructions.md');
    repo.orch('uninstall');
    expect(readdirSync(repo.path('.github'))).toEqual(['copilot-instructions.md']);
  });

  it('takes no other use of .github for a sign', () => {
    const repo = repoWith({ '.github/workflows/ci.yml': '', '.github/hooks/pre-commit': '' });
    expect(repo.json('init').hosts).toEqual(['claude']);
  });

  it("shares Claude Code's server, whose file hides the other", () => {
    const repo = wiredFor('claude', 'copilot');
    expect(existsSync(repo.path('.github/mcp.json'))).toBe(false);
    replaceIn(repo, process.execPath, '/gone/node');
    repo.orch('init', '--host', 'copilot');
    expect(JSON.parse(repo.read('.mcp.json')).mcpServers.orch.command).toBe(process.execPath);
  });

  it.each(['.mcp.json', '.github/mcp.json'])("leaves a team's %s alone, and says how to get the server", (file) => {
    const repo = repoWith({ [file]: THEIR_SERVERS });
    expect(repo.json('init', '--host', 'copilot').notes[0]).toContain('orch init --user --host copilot');
    expect([changed(repo), existsSync(repo.path('.mcp.json'))]).toEqual(['', file === '.mcp.json']);
  });

  it("names no path of this machine in files that have become the team's", () => {
    const repo = wiredFor('copilot');
    repo.git('add', '-f', '.github');
    repo.orch('init');
    for (const file of [HOOK_FILE, '.github/mcp.json']) expect(repo.read(file)).not.toContain('dist');
    expect(repo.read(HOOK_FILE)).toContain('orch hook copilot');
  });

  it('wires the user under COPILOT_HOME, and takes that back', () => {
    const repo = repoWith();
    const home = homeOf(repo);
    home.write('client/mcp-config.json', THEIR_SERVERS);
    repo.env.COPILOT_HOME = home.path('client');
    expect(repo.json('init', '--user').hosts).toEqual(['copilot']);
    expect(home.read('client/hooks/orch.json')).toContain('ORCH_WIRING=user');
    expect(JSON.parse(home.read('client/mcp-config.json')).mcpServers.orch.args).toContain('--user');
    repo.orch('uninstall', '--user');
    expect([readdirSync(home.path('client')), home.read('client/mcp-config.json')]).toEqual([
      ['mcp-config.json'],
      THEIR_SERVERS,
    ]);
  });
});

describe('doctor', () => {
  it('asks for trust until the folder, one above it or its main checkout has it', () => {
    const repo = wiredFor('copilot');
    expect(findings(repo)).toEqual(['ok: is wired', 'warning: may not run the hooks yet']);
    const tree = scratch();
    repo.git('worktree', 'add', '-q', tree);
    const isTrusted = (top: string, dir: string) => {
      trust(repo, dir);
      return copilot.untrusted({ top, home: repo.home, env: {}, scope: 'project' }) === undefined;
    };
    expect([repo.path('..'), repo.root.slice(0, -1), '.'].map((dir) => isTrusted(repo.root, dir))).toEqual([
      true,
      false,
      false,
    ]);
    expect(isTrusted(tree, repo.root)).toBe(true);
    expect(findings(repo)).toEqual(['ok: is wired']);
  });

  it("names the setting that switches hooks off, which stops the user's only in a trusted folder", () => {
    const repo = wiredFor('copilot');
    repo.write('.github/copilot/settings.json', '{ "disableAllHooks": true, } // For now.');
    expect(findings(repo).join()).toMatch(/broken: .*"disableAllHooks": true in \S+\.github\/copilot\/settings\.json/);
    const stopsUsers = () =>
      copilot.hooksOff({ top: repo.root, home: repo.home, env: {}, scope: 'user' }) !== undefined;
    expect(stopsUsers()).toBe(false);
    trust(repo);
    expect(stopsUsers()).toBe(true);
  });

  it("does not take Claude Code's server for this host's wiring", () => {
    const repo = wiredFor('claude');
    repo.write('.github/copilot-instructions.md', '');
    expect(findings(repo)).toEqual(['warning: is used in this repository, but is not wired']);
  });

  it('sees that the wiring has moved or is gone', () => {
    const repo = wiredFor('copilot');
    replaceIn(repo, process.execPath, '/gone/node');
    expect(findings(repo)[0]).toBe('broken: its wiring names /gone/node, which has moved or is gone');
    rmSync(repo.path(HOOK_FILE));
    expect(findings(repo)[0]).toMatch(/^broken/);
  });
});

describe("release 1's hooks for Claude Code", () => {
  it.each([
    [GONE, ['init']],
    [`'/gone away/node' ${HOOK} claude`, ['init', '--host', 'copilot']],
    [GONE, ['init', '--host', 'codex']],
  ])('%s is said to block, and %j repairs it', (command, init) => {
    const repo = wiredFor('claude');
    const sound = JSON.parse(repo.read(CLAUDE_FILE));
    rewire(repo, command);
    expect(findings(repo)).toEqual([expect.stringMatching(/^broken: would deny every call here: .*\/gone/)]);
    repo.orch(...init);
    expect(JSON.parse(repo.read(CLAUDE_FILE))).toEqual(sound);
    expect(findings(repo).join()).not.toContain('broken');
  });

  it.each([`${process.execPath} ${HOOK} claude`, OLD_SHARED])('%s is renewed only for Copilot CLI', (command) => {
    const repo = wiredFor('claude');
    rewire(repo, command);
    expect(findings(repo)).toEqual([]);
    repo.orch('init', '--host', 'codex');
    expect(repo.read(CLAUDE_FILE)).toContain(`"${command}"`);
    repo.orch('init', '--host', 'copilot');
    expect(repo.read(CLAUDE_FILE)).not.toContain(`"${command}"`);
  });

  it('in the form for Windows, whose arguments the client drops, are said to block and are repaired', () => {
    const repo = wiredFor('claude');
    const sound = JSON.parse(repo.read(CLAUDE_FILE));
    rewire(repo, process.execPath, [HOOK, 'claude']);
    expect(findings(repo)).toEqual([expect.stringMatching(/^broken: would deny every call here: .*"args"/)]);
    repo.orch('init', '--host', 'copilot');
    expect(JSON.parse(repo.read(CLAUDE_FILE))).toEqual(sound);
  });

  it("in a team's settings get the shared command, and other hooks stay", () => {
    const hooks = { PreToolUse: [{ hooks: [{ command: 'lint' }, { command: GONE }] }] };
    const repo = repoWith({ '.claude/settings.json': JSON.stringify({ hooks }) });
    expect(repo.json('init', '--local').notes.join()).toContain('can make Copilot CLI deny every call');
    expect(changed(repo)).toBe('');
    repo.orch('init', '--shared');
    expect(JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks).toEqual([
      { command: 'lint' },
      { command: expect.stringContaining('orch hook claude') },
    ]);
  });
});
