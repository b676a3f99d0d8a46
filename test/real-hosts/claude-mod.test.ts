/** The scripted model here never calls the question or the subagent tool. */
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { Repo, scratch } from '../support/repo.js';
import { ALARMING, args, authExample, calls, DIALOG, MARKER, REPORT, read, story, subagent } from './claude-support.js';
import { installClaude, Outage, openClaude, runClaude, type Turn } from './rig/index.js';

const HANDED_OFF = 'handed this exploration to the subagent';
const CARRY_ON = 'Please carry on with that work yourself';
const DELEGATED = ['delegation.started', 'delegation.finished'];
const HANDING = 'orch: handing the exploration of the auth module to a subagent.';
const FOREGROUND = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' };
const PROMPT = 'How does signing in work?';
const WAIT = { timeout: 60_000, interval: 200 };

const write = (repo: Repo, file: string, content = 'x\n') => ({
  tool: 'Write',
  input: { file_path: repo.path(file), content },
});
const fiveFiles = (repo: Repo) => [...'abcde'].map((name) => write(repo, `src/billing/${name}.ts`));

function always(pattern = 'exploration') {
  const repo = Repo.create(SAMPLE_FILES);
  repo.orch('prefs', 'set', pattern, 'always');
  return repo;
}

/** The subagent's start and its end race, so their order is left open. */
function expectStory(repo: Repo, ...types: string[]) {
  expect(story(repo).sort()).toEqual(['suggestion.made', ...types].sort());
}

beforeAll(installClaude);

describe('the mod, in the terminal UI', () => {
  async function prompted(repo: Repo, main: Turn[], more = {}, agents: Record<string, Turn[]> = subagent(repo)) {
    const script = { main: [...main, { text: 'All finished.' }], agents };
    const ui = await openClaude({ project: repo.root, args, script, rows: 80, ...more });
    onTestFinished(ui.close);
    await ui.submit(PROMPT);
    return ui;
  }

  async function asked() {
    const repo = Repo.create(SAMPLE_FILES);
    const ui = await prompted(repo, authExample(repo));
    const screen = await ui.waitFor(DIALOG, 90_000);
    expect(screen).toMatch(/the auth module[\s\S]*Delegate this once/);
    expect(calls(repo).at(-1)).toMatchObject({ type: 'tool.requested', files: ['auth/tokens.py'] });
    return { repo, ui };
  }

  async function expectDelegated({ repo, ui }, ...before: string[]) {
    await vi.waitFor(() => expect(ui.lanes.main.saw).toContain(REPORT), WAIT);
    await vi.waitFor(() => expectStory(repo, ...before, 'suggestion.answered', ...DELEGATED), WAIT);
    expect(ui.lanes.main.saw).toContain(HANDED_OFF);
    expect(ui.lanes.main.results.filter(({ isError }) => isError)).toEqual([]);
    expect(ui.lanes.main.saw).not.toMatch(/AskUserQuestion\(|Agent\(\{/);
    expect(ui.lanes.agent(MARKER).requests[0].opening).toContain(PROMPT);
    expect(repo.events('turn.started')).toHaveLength(1);
    expect(JSON.stringify(repo.events())).not.toContain(PROMPT);
    return ui.waitFor('Agent "Explore the auth module" finished');
  }

  async function expectUndisturbed({ repo, ui }) {
    expect(await ui.waitFor('All finished.')).not.toMatch(ALARMING);
    expect(calls(repo).map(({ status }) => status)).toEqual(Array(7).fill('ok'));
    expect(ui.lanes.agent(MARKER).requests).toEqual([]);
    return ui.lanes.main.requests.at(-1).news;
  }

  it.each([
    { answer: 'yes', key: '1', preferences: {} },
    { answer: 'always', key: '3', preferences: { exploration: 'always' } },
  ])('starts the subagent on $answer, and brings its report back', async ({ answer, key, preferences }) => {
    const session = await asked();
    await session.ui.press(key);
    const screen = await expectDelegated(session);
    expect(screen).toContain(HANDING);
    expect(screen).not.toMatch(ALARMING);
    expect(session.repo.events('suggestion.answered')).toMatchObject([{ answer }]);
    expect(session.repo.json('prefs')).toEqual(preferences);
  });

  it.each([
    { answer: 'no', key: '2', preferences: {} },
    { answer: 'never', key: '4', preferences: { exploration: 'never' } },
    { answer: undefined, key: 'Escape', preferences: {} },
  ])('lets the call run in silence after key $key', async ({ answer, key, preferences }) => {
    const session = await asked();
    await session.ui.press(key);
    expect(await expectUndisturbed(session)).not.toContain('orch');
    expectStory(session.repo, answer ? 'suggestion.answered' : 'suggestion.ignored');
    expect(session.repo.events('suggestion.answered')[0]?.answer).toBe(answer);
    expect(session.repo.json('prefs')).toEqual(preferences);
  });

  it('explains on ?, and asks again', async () => {
    const session = await asked();
    await session.ui.press('5');
    await session.ui.submit('?');
    await session.ui.waitFor(new RegExp(`subagent_type[\\s\\S]*Why now[\\s\\S]*${DIALOG.source}`));
    await session.ui.press('1');
    expect(await expectDelegated(session, 'suggestion.explained')).not.toMatch(/denied|error/i);
  });

  it('says why it delegates under a stored Always', async () => {
    const repo = always();
    const ui = await prompted(repo, authExample(repo));
    const screen = await ui.waitFor('Agent "Explore the auth module" finished', 90_000);
    expect(screen).toMatch(/chose\s+Always/);
    expect(screen).not.toMatch(ALARMING);
  });

  it('lets every edit of the reply land before a subagent in the foreground, and keeps its work', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    const edits = fiveFiles(repo);
    const main = [...edits.slice(0, 4), [...edits.slice(4), write(repo, 'src/billing/f.ts')]];
    const files = ['src/billing/e.ts', 'src/billing/f.ts'];
    const lane = [...files.flatMap((file) => [read(repo, file), write(repo, file, 'theirs')]), { text: REPORT }];
    const ui = await prompted(repo, main, { env: FOREGROUND, args: ['--allowedTools', 'Write'] }, { [MARKER]: lane });
    await ui.waitFor(DIALOG, 90_000);
    await ui.press('1');
    const screen = await ui.waitFor('All finished.');
    expect(screen).toMatch(/handing the implementation[\s\S]*"Build the billing module" finished/);
    expect(screen).not.toMatch(ALARMING);
    expect(files.map((file) => repo.read(file))).toEqual(['theirs', 'theirs']);
    expect(ui.lanes.main.saw).toContain(REPORT);
    expectStory(repo, 'suggestion.answered', ...DELEGATED);
  });

  it('starts nothing, then or at the next prompt, once the person refuses the pending edit', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    const allowed = [...'abcd'].map((name) => `Edit(src/billing/${name}.ts)`).join(',');
    const ui = await prompted(repo, fiveFiles(repo), { args: ['--allowedTools', allowed] });
    await ui.waitFor(DIALOG, 90_000);
    await ui.press('1');
    await ui.waitFor(/create e\.ts/);
    await ui.press('Escape');
    await ui.waitFor('no subagent starts');
    await ui.submit('Leave it.');
    await ui.waitFor('All finished.');
    expect(ui.lanes.agent(MARKER).requests).toEqual([]);
    expectStory(repo, 'suggestion.answered', 'suggestion.ignored');
  });

  it('does not start again a subagent in the foreground that the person stopped', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    const ui = await prompted(
      repo,
      authExample(repo),
      { env: FOREGROUND },
      { [MARKER]: [() => sleep(20_000, { text: REPORT })] },
    );
    await ui.waitFor(DIALOG, 90_000);
    await ui.press('1');
    await vi.waitFor(() => expect(ui.lanes.agent(MARKER).requests).toHaveLength(1), WAIT);
    await ui.press('Escape');
    await ui.waitFor('Interrupted');
    await ui.submit('Leave it.');
    expect(await ui.waitFor('All finished.')).not.toMatch(ALARMING);
    expect(repo.events('subagent.started')).toHaveLength(1);
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'failed' }]);
  });

  it('starts the subagent at the next prompt when orch respond accepted in between', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    repo.configure({ middleware: { delegation: { mode: 'advise' } } });
    const ui = await prompted(repo, authExample(repo));
    await vi.waitFor(() => expect(repo.events('turn.ended')).toHaveLength(1), WAIT);
    repo.orch('respond', 'yes');
    await ui.submit('Go on.');
    const screen = await ui.waitFor('Agent "Explore the auth module" finished');
    expect(screen).toContain(HANDING);
    expect(screen).not.toMatch(ALARMING);
    expect(ui.lanes.agent(MARKER).requests[0]?.opening).toContain('Go on.');
    expectStory(repo, 'suggestion.answered', 'delegation.requested', ...DELEGATED);
  });

  it('passes other typed text on to the model', async () => {
    const session = await asked();
    await session.ui.press('5');
    await session.ui.submit('look at billing instead');
    expect(await expectUndisturbed(session)).toContain('look at billing instead');
  });
});

describe('the mod, headless', () => {
  const run = (repo: Repo, main: Turn[], lane: Turn[], more = {}) =>
    runClaude({ project: repo.root, args, script: { main, agents: { [MARKER]: lane } }, ...more });
  const slowReport = async () => sleep(4000, { text: REPORT });

  it('delegates under a stored Always, also from a subdirectory and in a second project of one home', async () => {
    const home = scratch();
    for (const cwd of ['.', 'auth']) {
      const repo = always();
      const { lanes, exitCode } = await run(repo, authExample(repo), [slowReport], { home, cwd });
      expect(exitCode).toBe(0);
      expect(lanes.main.requests.at(-1)?.news).toContain(REPORT);
      expectStory(repo, ...DELEGATED);
      expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'finished' }]);
      expect(repo.json('status').flow).toBe('mod');
      rmSync(repo.root, { recursive: true });
    }
  });

  it('gives the report at once where subagents run in the foreground, and keeps their work', async () => {
    const repo = always('implementation');
    const lane = [read(repo, 'src/billing/e.ts'), write(repo, 'src/billing/e.ts', 'theirs'), { text: REPORT }];
    const { lanes } = await run(repo, fiveFiles(repo), lane, { env: FOREGROUND, args: ['--allowedTools', 'Write'] });
    expect(repo.read('src/billing/e.ts')).toBe('theirs');
    expect(lanes.main.requests.at(-1)?.news).toContain(REPORT);
    expectStory(repo, ...DELEGATED);
  });

  it('starts no second subagent while one runs', async () => {
    const repo = always();
    repo.configure({ middleware: { delegation: { preset: 'eager', cooldownMinutes: 0 } } });
    const more = [read(repo, 'billing/invoice.py'), read(repo, 'auth/utils.py')];
    const afterMain = async () => {
      await vi.waitFor(() => expect(repo.events('turn.ended')).toHaveLength(1), WAIT);
      return { text: REPORT };
    };
    await run(repo, [...authExample(repo), ...more], [afterMain]);
    expectStory(repo, ...DELEGATED);
  });

  it('leaves advice to the model when nobody can be asked', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    const { lanes } = await run(repo, authExample(repo), []);
    expect(lanes.main.saw).toContain('Agent({');
    expectStory(repo, 'suggestion.ignored');
  });

  it.each(['fails', 'is killed'])('tells the main agent to carry on when the subagent %s', async (how) => {
    const repo = always();
    const stop = () => ({ tool: 'TaskStop', input: { task_id: repo.events('delegation.started')[0].subagent } });
    const outage = () => Promise.reject(new Outage());
    const { lanes } = await (how === 'fails'
      ? run(repo, authExample(repo), Array(10).fill(outage))
      : run(repo, [...authExample(repo), stop], [slowReport]));
    expect(lanes.main.saw).toContain(CARRY_ON);
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: expect.stringMatching(/^(failed|lost)$/) }]);
  });

  it.each(['Agent', 'Agent(Explore)'])('starts nothing where the person denies %s', async (rule) => {
    const repo = always();
    const { lanes } = await run(repo, authExample(repo), [], { args: [...args, '--disallowedTools', rule] });
    expect(lanes.agent(MARKER).requests).toEqual([]);
    expect(lanes.main.results.at(-1)).toMatchObject({ isError: false });
    expectStory(repo, 'delegation.finished');
  });

  it("lets a pending edit land, and keeps the subagent to the person's permissions and the session's intent", async () => {
    const repo = always('implementation');
    repo.orch('intent', 'add', 'PAY-1', 'Billing', '--scope', 'src/billing/**');
    const lane = ['src/billing/f.ts', 'auth/outside.py'].map((file) => write(repo, file));
    const touch = { tool: 'Bash', input: { command: 'touch src/billing/unpermitted' } };
    const options = { args: ['--allowedTools', 'Write'], env: { ORCH_INTENT: 'PAY-1' } };
    const { lanes } = await run(repo, fiveFiles(repo), [...lane, touch, { text: REPORT }], options);
    const files = ['src/billing/e.ts', 'src/billing/f.ts', 'auth/outside.py', 'src/billing/unpermitted'];
    expect(files.map((file) => existsSync(repo.path(file)))).toEqual([true, true, false, false]);
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'out-of-scope', intent: 'PAY-1' }]);
    expect(lanes.main.saw).toMatch(new RegExp(`handed this implementation to[\\s\\S]*${REPORT}`));
  });

  it('starts the subagent for a suggestion accepted with orch respond', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    const accept = () => {
      repo.orch('respond', 'yes');
      return read(repo, 'billing/invoice.py');
    };
    const { lanes } = await run(repo, [...authExample(repo), accept, read(repo, 'auth/utils.py')], [{ text: REPORT }]);
    expect(lanes.main.saw).toContain(REPORT);
    expectStory(repo, 'suggestion.answered', 'delegation.requested', ...DELEGATED);
  });

  it('starts no process for a call that brings no suggestion, and leaves it to the hooks when its own fails', async () => {
    const repo = always();
    const [mod, log] = ['.git/orch/claude/orch/hooks/register.js', repo.path('.git/started')];
    const command = JSON.stringify(['/bin/sh', '-c', 'echo started >> "$0"; exit 1', log]);
    repo.write(
      mod,
      repo.read(mod).replace(/\[.*\]/, () => command),
    );
    const { lanes } = await run(repo, authExample(repo), []);
    expect(repo.read('.git/started')).toBe('started\n');
    expect(lanes.main.saw).toContain('Agent({');
  });

  it('is gone after uninstall, and the client does not complain', async () => {
    const [repo, home] = [always(), scratch()];
    await run(repo, [], [], { home });
    repo.orch('uninstall');
    const { stdout, stderr } = await run(repo, authExample(repo), [], { home });
    expect(existsSync(repo.path('.git/orch/claude'))).toBe(false);
    expect(stdout + stderr).not.toMatch(/orch@|plugin_errors/);
  });
});
