import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { codexDriver } from '../conformance/drivers/codex.js';
import { must, repoFor } from '../conformance/play.js';
import { patch } from '../hosts/codex/support.js';
import { HOOK, scratch } from '../support/repo.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';
import { copyCall } from './rig/copy-call.js';

beforeAll(installCodex);

const shell = (cmd: string, more = {}) => scripted('exec_command', { cmd, ...more });
const addInShell = (file: string) => `apply_patch <<'P'\n${patch(`*** Add File: ${file}`, '+X = 1')}\nP`;

it('follows workdir, shell patches and slow commands, and imports the same calls from the rollout', async () => {
  const repo = repoFor(codexDriver);
  const elsewhere = repoFor(codexDriver);
  const home = scratch();
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  const slow = `const r = await tools.exec_command({cmd: "echo early; sleep 2; exit 4", yield_time_ms: 250});
    if (r.session_id) text(await tools.write_stdin({session_id: r.session_id, chars: "", yield_time_ms: 20000}))`;
  const main = [
    shell('cat tokens.py', { workdir: 'auth' }),
    shell(`cd auth && ${addInShell('new.py')}`),
    shell(addInShell('../stray.py'), { workdir: 'auth' }),
    shell(`echo x > ${repo.path('afar.py')}`, { workdir: scratch() }),
    shell('ls', { workdir: elsewhere.root }),
    { tool: 'exec', input: { raw: slow } },
    scripted('mcp__orch__record_lesson', { text: 'Tokens are opaque.' }),
  ];
  const { lanes } = await runCodex({ project: repo.root, home, env: { ORCH_INTENT: 'INT-001' }, script: { main } });
  expect(lanes.main.requests[0].text).toContain('allowed to delegate');
  expect(repo.events('tool.requested')[0]).toMatchObject({ files: ['auth/tokens.py'], dir: 'auth' });
  expect(repo.events('tool.refused').map(({ files }) => files)).toEqual([['stray.py'], ['afar.py']]);
  const completed = repo.events('tool.completed');
  expect(completed).toMatchObject([
    { status: 'ok' },
    { tool: 'Bash', intent: 'INT-001', changes: [{ path: 'auth/new.py' }] },
    { status: 'ok' },
    { status: 'failed', exitCode: 4 },
    { tool: 'mcp__orch__record_lesson', status: 'ok' },
  ]);
  expect(lanes.main.results.at(-1)?.text).toContain('Recorded as');
  expect(elsewhere.events()).toEqual([]);

  const rollouts = join(home, '.codex', 'sessions');
  must(repo, 'import', rollouts);
  expect(repo.events('tool.completed')).toEqual(completed);
  must(elsewhere, 'import', rollouts);
  const endings = (events) => events.map(({ callId, status, exitCode }) => [callId, status, exitCode]);
  expect(endings(elsewhere.events('tool.completed'))).toEqual(endings(completed));
});

it('follows a delegation to its end, and gates the subagent by the intent that it inherits', async () => {
  const repo = repoFor(codexDriver);
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  must(repo, 'prefs', 'set', 'exploration', 'always');
  const files = ['routes', 'middleware', 'models', 'utils', 'tokens'].map((name) => `cat auth/${name}.py`);
  const reads = [...files, 'git status', 'rg -l login auth'].map((cmd) => shell(cmd));
  const { lanes } = await runCodex({
    project: repo.root,
    script: {
      main: [
        scripted('mcp__orch__select_active_intent', { intent_id: 'INT-001' }),
        { tool: 'exec', input: { raw: reads.map(({ input }) => input?.raw).join('\n') } },
        (request) => ({ ...copyCall('spawn_agent')(request), tool: 'collaboration.spawn_agent' }),
        { tool: 'collaboration.wait_agent', input: { timeout_ms: 60_000 } },
      ],
      agents: { '[orch:': [scripted('apply_patch', patch('*** Add File: stray.py', '+X = 1')), { text: 'A report.' }] },
    },
  });
  const [{ agent }] = repo.events('subagent.started');
  expect(lanes.agent('[orch:').saw).toContain('stray.py is outside the scope of INT-001');
  expect(repo.events('delegation.started')).toMatchObject([{ subagent: agent }]);
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
  expect(repo.events('session.ended')).toHaveLength(1);
});

it('hands the model a long briefing whole', async () => {
  const repo = repoFor(codexDriver);
  const rules = Array.from({ length: 20 }, (_, n) => `Rule ${n}: ${'ключ '.repeat(30)}ends.`);
  const flags = rules.flatMap((rule) => ['--constraint', rule, '--criterion', rule]);
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', ...flags);
  repo.write('.orchestration/lessons/notes.md', rules.slice(0, 10).join('\n\n'));
  const { lanes } = await runCodex({ project: repo.root, env: { ORCH_INTENT: 'INT-001' }, script: { main: [] } });
  const payload = { hook_event_name: 'SessionStart', session_id: 's', transcript_path: null, cwd: repo.root };
  repo.env.ORCH_INTENT = 'INT-001';
  const { stdout } = repo.run(process.execPath, [HOOK, 'codex'], JSON.stringify(payload));
  const briefing = JSON.parse(stdout).hookSpecificOutput.additionalContext;
  expect(Buffer.byteLength(briefing)).toBeGreaterThan(11_000);
  expect(lanes.main.saw).toContain(briefing);
});

it('records nothing until the hooks are reviewed', async () => {
  const repo = repoFor(codexDriver);
  const { lanes } = await runCodex({ project: repo.root, reviewed: false, script: { main: [shell('ls')] } });
  expect(lanes.main.results[0].text).toContain('auth');
  expect(repo.events()).toEqual([]);
});
