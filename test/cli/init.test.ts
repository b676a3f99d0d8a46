import { chmodSync, cpSync, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { CLI, Repo, scratch } from '../support/repo.js';

const SETTINGS = '.claude/settings.local.json';

function bare(settings?: string) {
  const repo = new Repo(scratch());
  repo.git('init', '-q');
  if (settings !== undefined) repo.write(SETTINGS, settings);
  return repo;
}

const commandsFor = (repo, event) =>
  parse(repo.read(SETTINGS)).hooks[event].flatMap(({ hooks }) => hooks.map(({ command }) => command));

/** Runs the wired command as the client would. */
function fire(repo) {
  const payload = JSON.stringify({ session_id: 's', cwd: repo.root, hook_event_name: 'SessionStart' });
  return repo.run('/bin/sh', ['-c', commandsFor(repo, 'SessionStart')[0]], payload);
}

describe('orch init', () => {
  it("merges into a person's settings, and changes nothing the second time, from any folder", () => {
    const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'guard.sh' }] };
    const repo = bare(JSON.stringify({ model: 'opus', hooks: { PreToolUse: [theirs] } }));
    repo.orch('init');
    const once = repo.read(SETTINGS);
    expect(JSON.parse(once)).toMatchObject({ model: 'opus', hooks: { PreToolUse: [theirs, {}] } });
    expect(new Repo(repo.path('deep/below')).json('init')).toMatchObject({ root: repo.root, changes: [] });
    expect(repo.read(SETTINGS)).toBe(once);
    expect(fire(repo).status).toBe(0);
    expect(repo.events('session.started')).toHaveLength(1);
  });

  it('replaces a hook of its own that has moved', () => {
    const old = { type: 'command', command: '/old/node /old/orch-ledger/dist/hook.cjs claude' };
    const repo = bare(JSON.stringify({ hooks: { Stop: [{ hooks: [old] }] } }));
    repo.orch('init');
    expect(commandsFor(repo, 'Stop')).toEqual(commandsFor(repo, 'PreToolUse'));
  });

  it('keeps a byte order mark, CRLF, tabs, and each comment beside its setting', () => {
    const repo = bare('\uFEFF{\r\n\t// mine\r\n\t"model": "opus" // the big one\r\n}\r\n');
    repo.orch('init');
    const text = repo.read(SETTINGS);
    expect(text).toContain('\uFEFF{\r\n\t// mine\r\n\t"model": "opus", // the big one\r\n\t"hooks": {\r\n\t\t"');
    expect(text).not.toMatch(/[^\r]\n/);
  });

  it.each([
    '',
    '// nothing yet\n',
    '{\n  // nothing yet\n}\n',
    '{ "model": "opus", }',
    '{\n  "model": "opus", // last\n}',
    '{\n  "hooks": {\n    "Stop": [\n      { "hooks": [] } /* theirs */ // too\n    ]\n  }\n}',
    '{ "hooks": { "Stop": null } }',
  ])('wires the hooks into %j', (text) => {
    const repo = bare(text);
    expect(repo.orch('init')).toMatchObject({ status: 0, stderr: '' });
    const errors = [];
    parse(repo.read(SETTINGS), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    for (const event of ['Stop', 'PreToolUse']) expect(commandsFor(repo, event)).toHaveLength(1);
    for (const comment of text.match(/\/[/*].*/g) ?? []) expect(repo.read(SETTINGS)).toContain(comment);
  });

  it.each([
    '{ "model": ',
    '[]',
    '{ "hooks": [] }',
    '{ "hooks": null }',
    '{ "hooks": {}, "hooks": { "Stop": [] } }',
    '{ "hooks": { "Stop": "x" } }',
  ])('refuses %j by name, and writes nothing', (text) => {
    const repo = bare(text);
    expect(repo.orch('init')).toMatchObject({ status: 2, stderr: expect.stringContaining(SETTINGS) });
    expect(repo.read(SETTINGS)).toBe(text);
    expect(existsSync(repo.path('.orchestration'))).toBe(false);
  });

  it("tracks nothing of this machine, and a teammate's init changes no tracked file", () => {
    const repo = Repo.create({ 'a.txt': 'a' });
    repo.quickSession().read('a.txt');
    repo.commit();
    const tracked = repo.git('ls-files').split('\n');
    expect(tracked).toContain('.orchestration/hook_registry.json');
    expect(tracked.filter((file) => /settings|CLAUDE\.md|agent_trace\.jsonl/.test(file))).toEqual([]);
    const all = tracked.map((file) => repo.read(file)).join('\n');
    for (const path of [repo.root, repo.home, process.execPath, dirname(CLI)]) expect(all).not.toContain(path);
    const clone = repo.clone();
    expect(clone.orch('init').status).toBe(0);
    expect(clone.git('status', '--porcelain')).toBe('');
  });

  it('puts a portable hook in tracked settings, which is silent for a teammate without orch', () => {
    const repo = bare('{}\n');
    repo.commit();
    repo.orch('init');
    expect(repo.read(SETTINGS)).not.toContain(dirname(CLI));
    repo.env.PATH = repo.path('bin');
    expect(fire(repo)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(repo.events()).toEqual([]);
    repo.write('bin/orch', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
    chmodSync(repo.path('bin/orch'), 0o755);
    fire(repo);
    expect(repo.events('session.started')).toHaveLength(1);
  });

  it('--track-lessons lasts, and hooks then leave the file alone but hand over fresh lessons', () => {
    const repo = Repo.create();
    repo.orch('init', '--track-lessons');
    repo.orch('init');
    repo.commit();
    expect(repo.git('ls-files')).toContain('lessons/CLAUDE.md');
    const session = repo.quickSession();
    session.shell('npm test', () => ({ status: 1, output: ' Tests  1 failed (1)' }));
    session.stop();
    expect(repo.quickSession('later').start().context).toContain('npm test');
    expect(repo.git('diff', '--name-only')).toBe('');
  });

  it("takes this machine's paths out of files that the team came to share, and keeps what people added", () => {
    const repo = bare();
    repo.orch('init', '--host', 'claude', 'codex', 'gemini', 'roo');
    repo.write('.mcp.json', repo.read('.mcp.json').replace('"orch"', '"db": { "command": "db" }, "orch"'));
    repo.git('add', '-f', '.mcp.json', '.codex', '.gemini', '.roo');
    expect(repo.orch('doctor').status).toBe(1);
    repo.orch('init');
    expect(repo.run('git', ['grep', '-lF', dirname(CLI)])).toMatchObject({ status: 1, stdout: '' });
    expect(repo.orch('doctor').status).toBe(0);
    repo.orch('uninstall');
    expect(JSON.parse(repo.read('.mcp.json'))).toEqual({ mcpServers: { db: { command: 'db' } } });
  });

  it('forgets the plugin at the old place of a repository that has moved', () => {
    const old = Repo.create();
    const moved = new Repo(scratch());
    cpSync(old.root, moved.root, { recursive: true });
    moved.orch('init');
    expect(moved.read(SETTINGS)).not.toContain(old.root);
    expect(Object.keys(JSON.parse(moved.read(SETTINGS)).enabledPlugins)).toHaveLength(1);
  });

  it('wires the same hosts again in a subfolder, whose signs are not at the top', () => {
    const folder = new Repo(bare().path('app'));
    folder.orch('init', '--host', 'gemini');
    expect(folder.json('init').hosts).toEqual(['gemini']);
  });

  it("leaves another tool's hook alone, though its script is named as ours is", () => {
    const repo = bare();
    repo.write('tool/dist/hook.cjs', '');
    const commands = [`node ${repo.path('tool/dist/hook.cjs')} stop`, 'node ./tool/dist/hook.cjs stop'];
    const hooks = commands.map((command) => ({ type: 'command', command }));
    repo.write(SETTINGS, JSON.stringify({ hooks: { Stop: [{ hooks }] } }));
    repo.orch('init');
    expect(commandsFor(repo, 'Stop')).toEqual([...commands, ...commandsFor(repo, 'PreToolUse')]);
    repo.write(SETTINGS, `${repo.read(SETTINGS)}\n`);
    repo.orch('uninstall');
    expect(commandsFor(repo, 'Stop')).toEqual(commands);
  });

  it('keeps its own files from git when it is run again after git init', () => {
    const repo = new Repo(scratch());
    repo.orch('init', '--host', 'claude', 'gemini');
    repo.git('init', '-q');
    repo.orch('init');
    expect(repo.git('status', '--porcelain')).toBe('?? .orchestration/');
    expect(JSON.parse(repo.read('.gemini/settings.json')).mcpServers).toHaveProperty('orch');
  });
});
