import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { Repo } from '../support/repo.js';
import {
  ALARMING,
  args,
  authExample,
  bash,
  calls,
  DIALOG,
  MARKER,
  REPORT,
  read,
  story,
  subagent,
} from './claude-support.js';
import { installClaude, obeying, openClaude, runClaude } from './rig/index.js';

const DELEGATED = ['delegation.requested', 'delegation.started', 'delegation.finished'];

/** Switched off as a person would, which leaves the hook flow. */
function withoutMod() {
  const repo = Repo.create(SAMPLE_FILES);
  const path = '.claude/settings.local.json';
  repo.write(path, repo.read(path).replace(/("orch@[\w-]+": )true/, '$1false'));
  return repo;
}

beforeAll(installClaude);

describe('Claude Code without the mod, headless', () => {
  it('records good, failed, invalid and parallel calls, and those of a subagent', async () => {
    const repo = withoutMod();
    const edit = { file_path: repo.path('auth/routes.py'), old_string: 'absent', new_string: 'x' };
    const agent = { subagent_type: 'Explore', description: 'Look', prompt: `${MARKER}none] Look around.` };
    const main = [
      [read(repo, 'auth/routes.py'), read(repo, 'auth/models.py')],
      read(repo, 'missing.py'),
      bash('exit 3'),
      { tool: 'Edit', input: edit },
      { tool: 'Agent', input: agent },
    ];
    const run = await runClaude({ project: repo.root, args, script: { main, agents: subagent(repo) } });

    expect(run.exitCode).toBe(0);
    const recorded = calls(repo);
    const own = recorded.filter((call) => !call.agent);
    expect(own.map(({ callId }) => callId).sort()).toEqual(run.lanes.main.results.map(({ callId }) => callId).sort());
    expect(own.slice(0, 2).flatMap(({ files }) => files)).toContain('auth/models.py');
    expect(own).toMatchObject([
      { tool: 'Read', status: 'ok', durationMs: expect.any(Number) },
      { tool: 'Read', status: 'ok' },
      { tool: 'Read', status: 'failed', files: ['missing.py'] },
      { tool: 'Bash', status: 'failed', exitCode: 3 },
      { tool: 'Edit', status: 'rejected' },
      { tool: 'Agent', kind: 'delegate' },
    ]);
    expect(recorded.filter((call) => call.agent)).toMatchObject([{ files: ['auth/tokens.py'], status: 'ok' }]);
    for (const type of ['session.started', 'turn.started', 'subagent.started', 'subagent.finished', 'session.ended']) {
      expect(repo.events(type), type).toMatchObject([{ session: run.sessionId }]);
    }
    expect(JSON.stringify(repo.events())).not.toContain(repo.root);
    expect(repo.orch('replay', '--check').status).toBe(0);
  });

  it('records from a subdirectory, with paths from the root', async () => {
    const repo = withoutMod();
    const main = [bash('cat routes.py'), read(repo, 'billing/invoice.py')];
    await runClaude({ project: repo.root, cwd: 'auth', args, script: { main } });
    expect(calls(repo)).toMatchObject([{ files: ['auth/routes.py'], dir: 'auth' }, { files: ['billing/invoice.py'] }]);
  });

  it('advises and never asks', async () => {
    const repo = withoutMod();
    const { lanes } = await runClaude({ project: repo.root, args, script: { main: authExample(repo) } });
    expect(repo.events('suggestion.made')).toMatchObject([{ pattern: 'exploration', action: 'advise' }]);
    expect(lanes.main.saw).toContain(MARKER);
    expect(lanes.main.results.find(({ tool }) => tool === 'Grep')?.text).toMatch(/^Found 2 files/);
    expect(lanes.main.results.filter(({ isError }) => isError)).toEqual([]);
  });

  it('delegates unasked under Always, and follows the subagent to its end', async () => {
    const repo = withoutMod();
    repo.orch('prefs', 'set', 'exploration', 'always');
    const script = { main: obeying(['Agent'], authExample(repo)), agents: subagent(repo) };
    const { lanes } = await runClaude({ project: repo.root, args, script });
    expect(story(repo)).toEqual(['suggestion.made', ...DELEGATED]);
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
    expect(lanes.agent(MARKER).requests[0]?.opening).toContain('auth/routes.py');
    expect(lanes.main.saw).toContain(REPORT);
    expect(repo.json('status').flow).toBe('hooks');
  });

  it('holds one call when the model carries on, and then gives up', async () => {
    const repo = withoutMod();
    repo.orch('prefs', 'set', 'exploration', 'always');
    const main = [...authExample(repo), bash('ls auth'), bash('ls billing')];
    const { lanes } = await runClaude({ project: repo.root, args, script: { main } });
    const held = lanes.main.results.filter(({ isError }) => isError);
    expect(held).toMatchObject([{ text: expect.not.stringContaining('Agent({') }]);
    expect(lanes.main.requests.find(({ news }) => news.includes('held this call'))?.news).toContain('Agent({');
    expect(story(repo)).toEqual(['suggestion.made', 'delegation.requested', 'tool.refused', 'suggestion.ignored']);
  });

  it.each(['.', 'auth'])("gives one session's lessons to the next, started in %s", async (cwd) => {
    const repo = withoutMod();
    const check = 'node --test check.test.mjs';
    const first = await runClaude({ project: repo.root, args, script: { main: [bash(check)] } });
    expect(first.lanes.main.requests[0]?.text).not.toContain(check);
    const second = await runClaude({ project: repo.root, cwd, script: { main: [] } });
    expect(second.lanes.main.requests[0]?.text).toContain(check);
  });
});

describe('Claude Code without the mod, in its terminal UI', () => {
  async function asked() {
    const repo = withoutMod();
    const script = { main: obeying(['AskUserQuestion', 'Agent'], authExample(repo)), agents: subagent(repo) };
    const ui = await openClaude({ project: repo.root, args, script, rows: 80 });
    onTestFinished(ui.close);
    await ui.submit('How does signing in work?');
    const screen = await ui.waitFor(DIALOG, 90_000);
    expect(screen).toContain('the auth module');
    expect(screen).not.toMatch(ALARMING);
    const reaches = (...types: string[]) =>
      vi.waitFor(() => expect(story(repo)).toEqual(['suggestion.made', ...types]), { timeout: 60_000, interval: 200 });
    return { repo, ui, reaches };
  }

  it.each([
    { answer: 'yes', key: '1', preferences: {} },
    { answer: 'always', key: '3', preferences: { exploration: 'always' } },
  ])('delegates on $answer', async ({ answer, key, preferences }) => {
    const { repo, ui, reaches } = await asked();
    await ui.press(key);
    await reaches('suggestion.answered', ...DELEGATED);
    expect(await ui.waitFor('Agent "Explore the auth module" finished')).not.toMatch(ALARMING);
    expect(repo.events('suggestion.answered')).toMatchObject([{ answer, outcome: 'accepted' }]);
    expect(repo.json('prefs')).toEqual(preferences);
  });

  it.each([
    { answer: 'no', key: '2', preferences: {} },
    { answer: 'never', key: '4', preferences: { exploration: 'never' } },
  ])('carries on after $answer', async ({ answer, key, preferences }) => {
    const { repo, ui, reaches } = await asked();
    await ui.press(key);
    expect(await ui.waitFor('All finished.')).not.toMatch(ALARMING);
    await reaches('suggestion.answered');
    expect(repo.events('suggestion.answered')).toMatchObject([{ answer, outcome: 'rejected' }]);
    expect(calls(repo).filter(({ kind }) => kind === 'lookup')).toHaveLength(7);
    expect(repo.json('prefs')).toEqual(preferences);
  });

  it('explains on ?, and asks again', async () => {
    const { ui, reaches } = await asked();
    await ui.press('5');
    await ui.submit('?');
    await ui.waitFor(new RegExp(`→ \\?[\\s\\S]*auth/routes.py[\\s\\S]*${DIALOG.source}`));
    await ui.press('1');
    await reaches('suggestion.explained', 'suggestion.answered', ...DELEGATED);
    expect(await ui.screen()).not.toMatch(ALARMING);
  });
});
