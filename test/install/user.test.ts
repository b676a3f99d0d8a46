import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { HOOK, Repo, scratch } from '../support/repo.js';

const HOSTS = ['--host', 'claude,codex,gemini'];
const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const THEIRS = {
  [SETTINGS]: '\ufeff{\r\n\t// mine\r\n\t"model": "opus"\r\n}',
  '.codex/config.toml': 'model = "m"',
  '.gemini/settings.json': '{"theme":"dark"}',
};

/** A home to run commands in, with the temporary folder elsewhere. */
function homeWith(files: Record<string, string> = {}, dir = scratch()) {
  const home = new Repo(dir, dir);
  home.env.TMPDIR = scratch();
  for (const [file, text] of Object.entries(files)) home.write(file, text);
  return home;
}

function picture({ root }: Repo) {
  const paths = readdirSync(root, { recursive: true }).map((name) => join(root, String(name)));
  return Object.fromEntries(paths.map((path) => [path, statSync(path).isFile() && readFileSync(path, 'hex')]));
}

const commandIn = (place: Repo, file: string) => JSON.parse(place.read(file)).hooks.PreToolUse[0].hooks[0].command;

describe('init --user and uninstall --user', () => {
  it('go by the folders in the home, for the hosts with a plugin too', () => {
    const home = homeWith({ '.config/opencode/opencode.json': '{}', '.config/kilo/kilo.json': '{}' });
    const found = picture(home);
    expect(home.json('init', '--user').hosts).toEqual(['opencode', 'kilo']);
    expect(home.read('.config/kilo/plugins/orch.js')).toContain('"--user"');
    home.orch('uninstall', '--user');
    expect(picture(home)).toEqual(found);
  });

  it.each([
    ['an empty home', {}],
    ["a person's files", THEIRS],
  ])('leave %s byte for byte as before', (_, files) => {
    const home = homeWith(files);
    mkdirSync(home.path('.codex'), { recursive: true });
    const found = picture(home);
    expect(home.json('init', '--user', ...HOSTS).changes).toHaveLength(4);
    expect(home.json('init', '--user').changes).toEqual([]);
    expect(statSync(home.path('.local/share/orch')).mode & 0o777).toBe(0o700);
    expect(home.json('uninstall', '--user', '--host', 'claude').changes).toMatchObject([{ file: home.path(SETTINGS) }]);
    expect(home.json('uninstall', '--user').changes).toHaveLength(3);
    expect(picture(home)).toEqual(found);
    expect(home.json('uninstall', '--user').changes).toEqual([]);
  });

  it('keep what the person and the hosts added later', () => {
    const home = homeWith(THEIRS);
    home.orch('init', '--user');
    home.write(SETTINGS, home.read(SETTINGS).replace('opus', 'sonnet'));
    // Codex puts a new table straight after the last key of the last one.
    const table = '\n[projects."/a"]\ntrust_level = "trusted"\n';
    home.write('.codex/config.toml', home.read('.codex/config.toml').replace(/"approve".*\n/, `$&${table}`));
    home.orch('init', '--user');
    home.orch('uninstall', '--user');
    expect(home.read(SETTINGS)).toBe(THEIRS[SETTINGS].replace('opus', 'sonnet'));
    expect(home.read('.codex/config.toml')).toBe(`model = "m"\n${table}`);
  });

  it('wire the hosts whose folders exist, where their variables put them, and find them again without those', () => {
    const [home, other] = [homeWith(), homeWith({ 'c/keep': '', 'x/keep': '', 'g/.gemini/keep': '' })];
    const [found, { env }] = [picture(other), home];
    const variables = { CLAUDE_CONFIG_DIR: other.path('c'), CODEX_HOME: other.path('x') };
    home.env = { ...env, ...variables, GEMINI_CLI_HOME: other.path('g') };
    expect(home.json('init', '--user').changes.map(({ file }) => file)).toEqual(
      ['c/settings.json', 'x/hooks.json', 'x/config.toml', 'g/.gemini/settings.json'].map((file) => other.path(file)),
    );
    home.env = env;
    home.orch('uninstall', '--user');
    expect([picture(home), picture(other)]).toEqual([{}, found]);
    expect(home.json('init', '--user').hosts).toEqual(['claude']);
  });

  it('write nothing if one file is broken or a host cannot be wired so', () => {
    const home = homeWith({ ...THEIRS, '.gemini/settings.json': '{' });
    const found = picture(home);
    expect(home.orch('init', '--user')).toMatchObject({ status: 2, stderr: expect.stringContaining('.gemini') });
    expect(home.orch('init', '--user', '--host', 'roo').status).toBe(2);
    expect(picture(home)).toEqual(found);
  });

  it('find the wiring when the receipt is lost', () => {
    const home = homeWith({ [SETTINGS]: '{ "model": "opus" }' });
    home.orch('init', '--user');
    rmSync(home.path('.local'), { recursive: true });
    home.orch('uninstall', '--user');
    expect(JSON.parse(home.read(SETTINGS))).toEqual({ model: 'opus' });
  });
});

describe("the user's wiring", () => {
  function wired() {
    const repo = Repo.create({ 'auth/a.txt': 'a' });
    repo.orch('intent', 'add', 'AUTH-1', '--name', 'Tokens', '--scope', 'auth/**');
    repo.commit();
    repo.orch('init', '--user');
    return { repo, home: homeWith({}, repo.home) };
  }

  it('starts no Node and writes nothing outside a project', () => {
    const home = homeWith();
    home.orch('init', '--user');
    const outside = new Repo(scratch(), home.root);
    outside.write('node', `#!/bin/sh\necho started\n`);
    outside.run('chmod', ['+x', 'node']);
    const command = commandIn(home, SETTINGS).replace(process.execPath, outside.path('node'));
    const found = [picture(home), picture(outside)];
    expect(outside.run('sh', ['-c', command], '{}')).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect([picture(home), picture(outside)]).toEqual(found);
    mkdirSync(outside.path('.orchestration'));
    expect(outside.run('sh', ['-c', command], '{}').stdout).toBe('started\n');
  });

  it('serves a clone that never ran init, and status and doctor know it', () => {
    const { repo, home } = wired();
    const clone = repo.clone();
    const command = commandIn(home, SETTINGS);
    new ScriptedSession(clone.root, 's', (payload) => clone.run('sh', ['-c', command], payload).stdout).search('x');
    expect(clone.events('tool.completed')).toHaveLength(1);
    expect(clone.json('status').wiring).toEqual({
      state: 'wired',
      hosts: [{ host: 'claude', scope: 'user' }],
      problems: [],
    });
    expect(clone.json('doctor').findings[0]).toMatchObject({ level: 'ok', subject: 'Claude Code (user)' });
    expect(clone.orch('uninstall').stdout).toContain('user wiring still runs');
    home.write(SETTINGS, '{}');
    expect(clone.json('doctor').findings[0]).toMatchObject({ level: 'broken', fix: expect.stringContaining('--user') });
  });

  it.each([
    ["today's", (repo: Repo) => commandIn(repo, LOCAL)],
    ["release 1's", () => `'${process.execPath}' '${HOOK}' claude`],
  ])('and %s project wiring, run side by side, handle each call once', (_, commandOf) => {
    const { repo, home } = wired();
    const both = 'p=$(cat); for c do printf %s "$p" | sh -c "$c" & done; wait';
    const replies: string[] = [];
    const session = new ScriptedSession(repo.root, 's', (payload) => {
      const { stdout } = repo.run('sh', ['-c', both, 'sh', commandOf(repo), commandIn(home, SETTINGS)], payload);
      replies.push(...stdout.split('\n').filter(Boolean));
      return stdout;
    });
    expect(session.start().context).toContain('AUTH-1');
    expect(session.write('stray.txt', 'x').decision).toBe('deny');
    expect(replies).toHaveLength(2);
    // The same bytes again are a new prompt.
    session.send('UserPromptSubmit', { prompt: 'go' });
    const counts = ['session.started', 'tool.refused', 'turn.started'].map((type) => repo.events(type).length);
    expect(counts).toEqual([1, 1, 2]);
  });

  it('is guarded, wherever variables and links have put it', () => {
    const { repo, home } = wired();
    const other = homeWith({ 'dotfiles/gemini.json': '{}' });
    mkdirSync(home.path('.gemini'));
    symlinkSync(other.path('dotfiles/gemini.json'), home.path('.gemini/settings.json'));
    home.env.CODEX_HOME = other.path('codex');
    home.orch('init', '--user', ...HOSTS);
    const session = repo.quickSession();
    session.select('AUTH-1');
    const isGuarded = (file_path: string) =>
      /only the user changes/.test(session.call('Write', { file_path, content: '' }).reason ?? '');
    const files = [
      ...[SETTINGS, '.local/share/orch/claude/orch/hooks/register.js'].map((file) => home.path(file)),
      ...['codex/hooks.json', 'dotfiles/gemini.json'].map((file) => other.path(file)),
    ];
    expect(files.filter((file) => existsSync(file) && isGuarded(file))).toEqual(files);
    expect(isGuarded(home.path('notes.txt'))).toBe(false);
    expect(session.shell('orch uninstall --user').decision).toBe('ask');
  });
});
