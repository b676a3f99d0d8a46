import { expect, it } from 'vitest';
import { SAMPLE_FILES } from '../../../src/entry/demo/sample.js';
import { Repo } from '../../support/repo.js';

/** A session at its first suggestion, and the mod's way to speak of it. */
function suggested() {
  const repo = Repo.create(SAMPLE_FILES);
  const session = repo.quickSession();
  for (const name of 'abcdefg') session.shell(`cat auth/${name}.py`);
  const [{ id }] = repo.events('suggestion.made');
  const tell = (news: object, suggestion = id) => {
    const payload = { hook_event_name: 'OrchMod', session_id: 'session-1', cwd: repo.root, suggestion, news };
    return JSON.parse(repo.hook(JSON.stringify(payload)).stdout || '{}');
  };
  return { repo, session, id, tell };
}

it("quotes the person's prompts for the subagent, cut short, and stores none", () => {
  const { repo, tell } = suggested();
  const { start } = tell({ kind: 'answered', text: 'Yes', requests: ['two\nlines', 'x'.repeat(9000)] });
  expect(start.input.prompt).toContain('\n"two\\nlines"\n');
  expect(start.input.prompt.length).toBeLessThan(5000);
  expect(JSON.stringify(repo.events())).not.toContain('lines');
});

it("stores the dialog's Never as the person's own", () => {
  const { repo, tell } = suggested();
  tell({ kind: 'answered', text: 'Never' });
  expect(repo.json('prefs')).toEqual({ exploration: 'never' });
  repo.env.GIT_AUTHOR_EMAIL = 'teammate@example.invalid';
  expect(repo.json('prefs')).toEqual({});
});

it('keeps an answer given with orch respond while the dialog was open', () => {
  const { repo, tell } = suggested();
  expect(tell({ kind: 'offered' }).ask.question).toContain('Delegate it');
  repo.orch('respond', 'no');
  expect(tell({ kind: 'answered', text: 'Always' }).start).toBeUndefined();
  expect(repo.events('suggestion.answered')).toMatchObject([{ answer: 'no' }]);
  expect(repo.json('prefs')).toEqual({});
});

it.each([
  { turnEndsFirst: false, outcome: 'failed' },
  { turnEndsFirst: true, outcome: 'lost' },
])('records a failed subagent once, as $outcome, and says to carry on', ({ turnEndsFirst, outcome }) => {
  const { repo, session, id } = suggested();
  const call = { tool_name: 'Agent', tool_use_id: 'spawn', tool_input: { prompt: `[orch:${id}]` } };
  session.send('PostToolUse', { ...call, tool_response: { status: 'async_launched', agentId: 'a1' } });
  if (turnEndsFirst) session.send('Stop', { background_tasks: [] });
  const prompt = '<task-notification>\n<task-id>a1</task-id>\n<status>failed</status>';
  expect(session.send('UserPromptSubmit', { prompt }).context).toContain('carry on');
  expect(repo.events('delegation.finished')).toMatchObject([{ outcome }]);
});

it("asks release 1's mod to hold no call, and records one that it held", () => {
  const { repo, session, tell } = suggested();
  session.send('PreToolUse', { tool_name: 'Read', tool_use_id: 'held', tool_input: { file_path: repo.path('a.py') } });
  expect(tell({ kind: 'answered', text: 'Yes' }).start.holdsCall).toBeFalsy();
  tell({ kind: 'started', held: { id: 'held', tool: 'Read' } });
  expect(repo.events('tool.refused')).toMatchObject([{ callId: 'held', reason: 'delegated' }]);
});

it('gives no request for a suggestion or news that it does not know', () => {
  const { repo, tell } = suggested();
  const before = repo.events().length;
  for (const reply of [tell({ kind: 'offered' }, '0'.repeat(26)), tell({ kind: 'later' })]) {
    expect(reply.ask ?? reply.start).toBeUndefined();
  }
  expect(repo.events()).toHaveLength(before);
});

it('is reported by doctor when the copy of the mod is out of date, and renewed by init', () => {
  const repo = Repo.create();
  repo.write('.git/orch/claude/orch/hooks/register.js', '// an older release\n');
  expect(repo.orch('doctor').stdout).toMatch(/register\.js is incomplete or out of date/);
  repo.orch('init');
  expect(repo.orch('doctor').status).toBe(0);
});
