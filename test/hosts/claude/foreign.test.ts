import { expect, it } from 'vitest';
import { Repo } from '../../support/repo.js';
import { captured } from '../copilot/client.js';

const write = { tool_name: 'Write', tool_input: { file_path: 'a.ts', content: '' }, tool_use_id: 'c1' };
const cursor = { session_id: 's', conversation_id: 's', cursor_version: '3.0', user_email: 'dev@example.com' };

// Written from those hosts' documentation.
it.each([
  ['Cursor', { ...cursor, hook_event_name: 'preToolUse', ...write }],
  ['Cursor, with our event names', { ...cursor, hook_event_name: 'PreToolUse', ...write }],
  ['Codex', { session_id: 's', turn_id: 't', hook_event_name: 'PreToolUse', ...write }],
])('neither blocks nor records a payload from %s', (_, payload) => {
  const repo = Repo.create({ '.orchestration/active_intents.yaml': 'active_intents: [{ id: A }]' });
  expect(repo.hook(JSON.stringify({ cwd: repo.root, ...payload }))).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(repo.events()).toEqual([]);
});

it.each([
  ['a terminal', {}],
  ["Claude Code's shell", { CLAUDE_CODE_ENTRYPOINT: 'cli' }],
])('neither blocks nor records what Copilot CLI sends when it was started from %s', (_, inherited) => {
  const repo = Repo.create({ '.orchestration/active_intents.yaml': 'active_intents: [{ id: A }]' });
  Object.assign(repo.env, { COPILOT_CLI: '1', ...inherited });
  for (const { payload } of [...captured('as-claude', repo.root), captured('subagents', repo.root)[1]])
    expect(repo.hook(JSON.stringify(payload))).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(repo.events()).toEqual([]);
});

it("records Claude Code when it was started from Copilot CLI's shell", () => {
  const repo = Repo.create();
  repo.env.COPILOT_CLI = '1';
  repo.quickSession().search('login');
  expect(repo.events('tool.completed')).toHaveLength(1);
});
