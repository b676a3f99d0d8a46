import { expect, it } from 'vitest';
import { Repo } from '../../support/repo.js';

const write = { tool_name: 'Write', tool_input: { file_path: 'a.ts', content: '' }, tool_use_id: 'c1' };
const cursor = { session_id: 's', conversation_id: 's', cursor_version: '3.0', user_email: 'dev@example.com' };
const copilot = { session_id: 's', timestamp: '2026-03-01T10:00:00Z' };

// Written from those hosts' documentation; neither client was run.
it.each([
  ['Cursor', { ...cursor, hook_event_name: 'preToolUse', ...write }],
  ['Cursor, with our event names', { ...cursor, hook_event_name: 'PreToolUse', ...write }],
  ['Copilot CLI', { sessionId: 's', timestamp: 1, toolName: 'create', toolArgs: '{}' }],
  ['Copilot CLI, with our field names', { ...copilot, hook_event_name: 'PreToolUse', ...write }],
  ['Copilot CLI at its start', { ...copilot, hook_event_name: 'SessionStart', source: 'new' }],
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
