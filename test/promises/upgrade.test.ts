/** The package is upgraded under a running agent, and nobody runs `orch init` again. */
import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Repo } from '../support/repo.js';
import { jsonLines } from './support.js';
import { wiredByReleaseOne } from './wired.js';

const SESSION = 'under-way';
const LAST_SEQ = 11;
const SETTINGS = { claude: '.claude/settings.local.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };
const OPENCODE_PLUGIN = '.opencode/plugins/orch.js';
const CLEAN = { ok: true, problems: [] };

/** By `seq`, since this machine's clock may be behind the fixture's. */
const logOf = (repo: Repo, session: string) =>
  jsonLines(repo.orch('log', '--json', '--session', session).stdout).sort((a, b) => a.seq - b.seq);

/** Runs the command that a host's settings give for `event`, as the host would. */
function fire(repo: Repo, host: keyof typeof SETTINGS, event: string, fields: object) {
  const { command } = JSON.parse(repo.read(SETTINGS[host])).hooks[event][0].hooks[0];
  const payload = { session_id: 'new', cwd: repo.root, hook_event_name: event, ...fields };
  const { status, stdout, stderr } = repo.run('sh', ['-c', command], JSON.stringify(payload));
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

function expectRefusalOnRecord(repo: Repo, host: string) {
  const events = logOf(repo, 'new');
  const of = (type: string) => events.filter((event) => event.type === type);
  expect(of('session.started')).toMatchObject([{ host }]);
  expect(of('tool.requested')).toMatchObject([{ files: ['auth/new.py'] }]);
  expect(of('tool.refused')).toMatchObject([{ reason: 'no-intent', action: 'deny' }]);
}

describe("release 1's wiring", () => {
  const write = { file_path: 'auth/new.py', content: '' };
  const patch = { command: '*** Begin Patch\n*** Add File: auth/new.py\n+\n*** End Patch' };
  const denied = { hookSpecificOutput: { permissionDecision: 'deny' } };

  it.each([
    ['claude', 'PreToolUse', { tool_name: 'Write', tool_input: write, tool_use_id: 'c1' }, denied],
    ['codex', 'PreToolUse', { tool_name: 'apply_patch', tool_input: patch, tool_use_id: 'c1', turn_id: 't1' }, denied],
    ['gemini', 'BeforeTool', { tool_name: 'write_file', tool_input: write }, { decision: 'deny' }],
  ] as const)('still records and gates a call of %s', (host, event, call, reply) => {
    const repo = wiredByReleaseOne();
    expect(fire(repo, host, event, call)).toMatchObject(reply);
    expectRefusalOnRecord(repo, host);
  });

  it("still records and gates a call of opencode, through release 1's copy of the plugin", () => {
    const repo = wiredByReleaseOne();
    repo.write('../plugin.mjs', repo.read(OPENCODE_PLUGIN));
    const client = `
      const { Orch } = await import('../plugin.mjs');
      const hooks = await Orch({ directory: process.cwd(), client: {} });
      const call = { tool: 'write', sessionID: 'new', callID: 'c1' };
      await hooks['tool.execute.before'](call, { args: { filePath: 'auth/new.py', content: '' } })
        .catch((denial) => console.log(denial.message));`;
    expect(repo.run(process.execPath, ['--input-type=module', '-e', client]).stdout).toContain('AUTH-1');
    expectRefusalOnRecord(repo, 'opencode');
  });

  it('still starts the MCP server', () => {
    const repo = wiredByReleaseOne();
    const { command, args } = JSON.parse(repo.read('.mcp.json')).mcpServers.orch;
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'list_intents', arguments: {} } };
    expect(repo.run(command, args, `${JSON.stringify(request)}\n`).stdout).toContain('Longer tokens');
  });

  it.each([
    ['as init left them', () => {}, { model: 'mine' }],
    ['after a person has edited them', addSetting, { model: 'mine', theme: 'dark' }],
  ])('is taken out by uninstall, with the settings %s', (_, edit, left) => {
    const repo = wiredByReleaseOne();
    edit(repo);
    const events = logOf(repo, SESSION);
    expect(repo.orch('uninstall').status).toBe(0);
    const made = ['.mcp.json', '.codex', '.gemini', '.opencode', '.git/orch/claude', '.git/orch/installed'];
    expect(made.filter((path) => existsSync(repo.path(path)))).toEqual([]);
    expect(JSON.parse(repo.read(SETTINGS.claude))).toEqual(left);
    expect(repo.read('AGENTS.md')).toBe('# Notes\n\nBe brief.\n');
    expect(repo.read('.git/info/exclude')).toBe('*.log\n');
    expect(logOf(repo, SESSION)).toEqual(events);
  });

  function addSetting(repo: Repo) {
    repo.write(SETTINGS.claude, repo.read(SETTINGS.claude).replace('"mine",', '"mine",\n  "theme": "dark",'));
  }
});

describe("release 1's session and local state", () => {
  const refusalsIn = (repo: Repo) => logOf(repo, SESSION).filter(({ type }) => type === 'tool.refused');

  it('goes on with the next seq, under the intent that it selected', () => {
    const repo = wiredByReleaseOne();
    const session = repo.session(SESSION);
    expect(session.edit('auth/tokens.py', '3600', '7200')).toEqual({ context: '', notice: '' });
    expect(session.edit('billing/invoice.py', '20', '21').decision).toBe('deny');
    session.stop();

    const events = logOf(repo, SESSION);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, at) => at + 1));
    expect(events.slice(LAST_SEQ).filter(({ v }) => v === 1)).toMatchObject([
      { type: 'tool.requested', seq: LAST_SEQ + 2 },
      { type: 'tool.completed', status: 'ok', intent: 'AUTH-1' },
      { type: 'tool.requested' },
      { type: 'tool.refused', reason: 'out-of-scope', intent: 'AUTH-1' },
      { type: 'turn.ended' },
    ]);
    expect(repo.json('verify')).toMatchObject(CLEAN);
    expect(repo.json('status')).toMatchObject({
      session: SESSION,
      intent: 'AUTH-1',
      preferences: { refactoring: 'never' },
    });
    expect(existsSync(repo.path('.git/orch/faults.jsonl'))).toBe(false);
  });

  it('still knows which version of a file the agent read', () => {
    const repo = wiredByReleaseOne();
    repo.write('auth/models.py', 'class User:\n    name = None\n');
    expect(repo.session(SESSION).write('auth/models.py', 'class Account: pass\n').decision).toBe('deny');
    expect(refusalsIn(repo)).toMatchObject([{ reason: 'stale' }]);
  });

  it('gates by its last good copy of an intents file that is now broken', () => {
    const repo = wiredByReleaseOne();
    repo.write('.orchestration/active_intents.yaml', 'active_intents: [\n');
    const session = repo.session(SESSION);
    expect(session.edit('auth/tokens.py', '3600', '7200').decision).toBeUndefined();
    expect(session.edit('billing/invoice.py', '20', '21').decision).toBe('deny');
    expect(refusalsIn(repo)).toMatchObject([{ reason: 'out-of-scope', intent: 'AUTH-1' }]);
  });

  it('has a registry, with every default spelled out, that is still read', () => {
    const repo = wiredByReleaseOne();
    const registry = '.orchestration/hook_registry.json';
    // Changed, so that it is parsed afresh and not taken from the last good copy.
    repo.write(registry, repo.read(registry).replace('"mode": "enforce"', '"mode": "warn"'));
    expect(repo.session(SESSION).edit('billing/invoice.py', '20', '21').decision).toBeUndefined();
    expect(refusalsIn(repo)).toMatchObject([{ reason: 'out-of-scope', action: 'warn' }]);
  });
});
