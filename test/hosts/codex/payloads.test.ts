import { appendFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { editsOfPatch } from '../../../src/analysis/patch.js';
import { dialect } from '../../../src/hosts/codex/adapter.js';
import { codex } from '../../../src/hosts/codex/index.js';
import { TAIL_BYTES } from '../../../src/hosts/codex/rollout-tail.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import { codexDriver } from '../../conformance/drivers/codex.js';
import { must, repoFor } from '../../conformance/play.js';
import { CapturedSession, captured, patch } from './support.js';

function started(scope?: string) {
  const repo = repoFor(codexDriver);
  if (scope) {
    must(repo, 'intent', 'add', 'INT-001', '--scope', scope);
    repo.env.ORCH_INTENT = 'INT-001';
  }
  const session = new CapturedSession(repo);
  session.send('SessionStart');
  return { repo, session };
}

function run(session: CapturedSession, command: string, fields = {}) {
  const use = { tool_input: { command }, tool_use_id: command, ...fields };
  return [session.send('PreToolUse.Bash', use), session.send('PostToolUse.Bash', use)];
}

const explore = (session: CapturedSession) =>
  ['routes', 'middleware', 'models', 'utils', 'tokens']
    .map((name) => `cat auth/${name}.py`)
    .concat('git status', 'rg login auth')
    .flatMap((command) => run(session, command));

describe('the end of a command', () => {
  const resultAfter = (prepare: (session: CapturedSession) => void) => {
    const session = new CapturedSession(repoFor(codexDriver));
    prepare(session);
    return codex.hooks.parse({ ...captured('PostToolUse.Bash.slow'), transcript_path: session.rollout }, {}).result;
  };
  const followedBy = (bytes: number) => (session: CapturedSession) => {
    session.complete('command.slow');
    session.complete('command.slow', { id: 'another', exit_code: 9, aggregated_output: 'x'.repeat(bytes) });
  };

  it('has the exit code and the whole output from the rollout, behind later rows and a torn one', () => {
    const result = resultAfter((session) => {
      followedBy(TAIL_BYTES[0])(session);
      appendFileSync(session.rollout, `{"payload":{"id":"${captured('PostToolUse.Bash.slow').tool_use_id}",`);
    });
    expect(result).toMatchObject({ status: 'failed', exitCode: 4, output: 'early\nbroken\n', chars: 7 });
  });

  it.each([
    ['is missing', () => {}],
    ['is a folder', (session) => mkdirSync(session.rollout)],
    ['has it only beyond the tail', followedBy(TAIL_BYTES[1])],
  ])('has no exit code when the rollout %s', (_, prepare) => {
    expect(resultAfter(prepare)).toMatchObject({ exitCode: undefined, output: 'broken\n' });
  });

  it('does not pass a check whose exit code is unknown', () => {
    const { repo, session } = started();
    run(session, 'npm test');
    expect(repo.events('tool.completed')).toMatchObject([{ checks: [{ outcome: 'unknown' }] }]);
  });
});

describe('a patch', () => {
  it('names every file, and both names of a move, whatever its line ends', () => {
    const lines = [
      '*** Add File: a b',
      '+*** Add File: no',
      '*** Update File: c',
      '*** Move to: d',
      '*** Delete File: e',
    ];
    expect(editsOfPatch(patch(...lines).replaceAll('\n', '\r\n'))).toMatchObject([
      { path: 'a b', mode: 'replace' },
      { path: 'c', mode: 'remove' },
      { path: 'd', mode: 'replace' },
      { path: 'e', mode: 'remove' },
    ]);
  });

  it('is denied for its last file alone', () => {
    const { repo, session } = started('src/a.ts');
    expect(session.send('PreToolUse.apply_patch')).toMatchObject({ permissionDecision: 'deny' });
    expect(repo.events('tool.refused')).toMatchObject([{ files: ['src/b.ts'] }]);
  });

  it('is one call with one end when it runs through the shell', () => {
    const { repo, session } = started('src/**');
    session.send('PreToolUse.Bash.patch');
    session.send('PreToolUse.apply_patch.nested');
    repo.write('src/via_shell.ts', 'export {};\n');
    session.send('PostToolUse.apply_patch.nested');
    const callId = captured('PreToolUse.Bash.patch').tool_use_id;
    expect(repo.events('tool.requested')).toMatchObject([{ callId, kind: 'write' }]);
    expect(repo.events('tool.completed')).toMatchObject([{ callId, changes: [{ path: 'src/via_shell.ts' }] }]);
  });

  it('that fails, and so never ends, leaves the next one to be recorded as usual', () => {
    const { repo, session } = started();
    repo.write('src/a.ts', 'export const a = 1;\n');
    run(session, 'cat src/a.ts');
    session.send('PreToolUse.apply_patch.failing');
    expect(session.send('PreToolUse.apply_patch')).toEqual({});
    repo.write('src/a.ts', 'export const a = 2;\n');
    session.send('PostToolUse.apply_patch');
    expect(repo.events('tool.completed')).toMatchObject([{ tool: 'Bash' }, { changes: [{ path: 'src/a.ts' }] }]);
  });

  it('to the wiring is denied, since the client cannot ask', () => {
    const { repo, session } = started('**');
    const tool_input = { command: patch('*** Delete File: .codex/hooks.json') };
    expect(session.send('PreToolUse.apply_patch', { tool_input })).toMatchObject({ permissionDecision: 'deny' });
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'protected', action: 'deny' }]);
  });
});

describe('delegation', () => {
  it('tells the person how to answer, and hands over the call once they have', () => {
    const { repo, session } = started();
    expect(explore(session).flatMap(({ systemMessage }) => systemMessage ?? [])).toEqual([
      expect.stringContaining('"orch respond"'),
    ]);
    must(repo, 'respond', 'yes');
    expect(session.send('UserPromptSubmit').additionalContext).toMatch(/chose to delegate[\s\S]*spawn_agent\(\{/);
  });

  it('names each task apart, in the characters that the client takes', () => {
    const nameFor = (id: string) =>
      dialect.subagentCall({ role: 'explore', description: 'Explore src/Ünï.ts', prompt: `[orch:${id}]` }).input
        .task_name;
    expect(nameFor('01MAP2RNMZ')).toMatch(/^explore_[a-z0-9_]+$/);
    expect(nameFor('01MAP2RNMZ')).not.toBe(nameFor('01MAP2RNMY'));
  });

  it("takes a subagent's id from the response where it is there, and its task for no turn", () => {
    const { agent_id } = captured('UserPromptSubmit.subagent');
    const direct = { ...captured('PostToolUse.spawn_agent.direct'), transcript_path: null };
    expect(codex.hooks.parse(direct, {}).result).toMatchObject({ status: 'unfinished', subagent: agent_id });
    expect(codex.hooks.parse(captured('UserPromptSubmit.subagent'), {})).toBeUndefined();
  });

  it("records a subagent's call as its own", () => {
    const { repo, session } = started();
    session.send('PostToolUse.Bash.subagent');
    expect(repo.events('tool.completed')).toMatchObject([{ agent: captured('SubagentStart').agent_id }]);
  });
});

it("reads paths from a command's workdir, and keeps the call in the session's project", () => {
  const { repo, session } = started();
  const other = repoFor(codexDriver);
  run(session, 'cat tokens.py', { cwd: repo.path('auth') });
  run(session, 'cat auth/utils.py', { cwd: other.root });
  expect(repo.events('tool.requested').map(({ files }) => files)).toEqual([['auth/tokens.py'], undefined]);
  expect(other.events()).toEqual([]);
});

it("neither answers nor records another host's payloads", () => {
  const repo = repoFor(codexDriver);
  must(repo, 'intent', 'add', 'INT-001', '--scope', 'auth/**');
  const folder = new URL('../../fixtures/claude/', import.meta.url);
  const replies = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ ...JSON.parse(readFileSync(new URL(name, folder), 'utf8')), cwd: repo.root }))
    .map((payload) => runHook(codex.hooks, JSON.stringify(payload), repo.env, repo.root));
  expect(new Set(replies)).toEqual(new Set(['']));
  expect(repo.events()).toEqual([]);
});
