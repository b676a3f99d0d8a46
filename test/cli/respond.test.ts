import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { privateTmux } from '../real-hosts/rig/tmux.js';
import { exampleRepo, started, untilTold } from '../support/examples.js';
import { CLI, scratch } from '../support/repo.js';

function suggested() {
  const repo = exampleRepo();
  const session = started(repo);
  untilTold(session);
  return { repo, session, id: repo.events('suggestion.made')[0].id };
}

const answers = (repo) => repo.events('suggestion.answered').map(({ answer }) => answer);

describe('orch respond without a terminal', () => {
  it('shows the suggestion in plain text, asks nothing, and says what to type', () => {
    const { repo } = suggested();
    const { status, stdout, stderr } = repo.orch('respond');
    expect(status).toBe(2);
    expect(stdout).toContain('Agent({');
    expect(stdout).not.toContain('\u001b');
    expect(stderr).toContain('orch respond yes');
    expect(answers(repo)).toEqual([]);
  });

  it('hands a Yes to the working agent at its next step', () => {
    const { repo, session } = suggested();
    expect(repo.orch('respond', 'yes').status).toBe(0);
    const reply = session.read('auth/utils.py');
    expect(reply.context).toContain('Agent(');
    expect(reply.decision).toBeUndefined();
  });

  it('hands a Yes to an idle agent with the next prompt', () => {
    const { repo, session } = suggested();
    session.stop();
    repo.orch('respond', 'y');
    expect(session.send('UserPromptSubmit', { prompt: 'go on' }).context).toContain('Agent(');
  });

  it('takes the latest open suggestion, or the one named, and each only once', () => {
    const { repo, id } = suggested();
    untilTold(started(repo, 'later'));
    expect(repo.json('respond', 'no').id).toBe(repo.events('suggestion.made')[1].id);
    expect(repo.json('respond', id.slice(-10).toLowerCase(), 'Never')).toMatchObject({ id, answer: 'never' });
    expect(repo.json('prefs')).toEqual({ exploration: 'never' });
    expect(repo.orch('respond', id, 'yes')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('already answered'),
    });
    expect(repo.orch('respond', 'yes')).toMatchObject({ status: 2, stderr: expect.stringContaining('no suggestion') });
  });

  it('refuses an unknown answer or id', () => {
    const { repo } = suggested();
    expect(repo.orch('respond', 'maybe')).toMatchObject({ status: 2, stderr: expect.stringContaining('yes, no') });
    expect(repo.orch('respond', '99UU', 'yes')).toMatchObject({ status: 2, stderr: expect.stringContaining('99UU') });
    expect(repo.orch('respond', '', 'yes').status).toBe(2);
    expect(answers(repo)).toEqual([]);
  });
});

describe('orch respond in a terminal', () => {
  async function open(env = {}) {
    const { repo } = suggested();
    const tmux = privateTmux(scratch());
    const variables = Object.entries({ ...repo.env, TERM: 'xterm-256color', ...env }).map((pair) => pair.join('='));
    const shell = ['sh', '-c', '"$@"; echo "exit $?"; read rest', 'sh', process.execPath, CLI, 'respond'];
    await tmux('new-session', '-d', '-x', '120', '-y', '60', '-c', repo.root, 'env', '-i', ...variables, ...shell);
    onTestFinished(async () => void (await tmux('kill-server')));
    const shows = (text) =>
      vi.waitFor(async () => {
        const screen = await tmux('capture-pane', '-p', '-J', '-e');
        expect(screen).toMatch(text);
        return screen;
      }, 30_000);
    return { repo, shows, screen: await shows('[Y]es'), press: (key) => tmux('send-keys', key) };
  }

  it.each([
    ['y', ['yes']],
    ['n', ['no']],
    ['A', ['always']],
    ['v', ['never']],
    ['C-c', []],
  ])('takes the single key %s', async (key, recorded) => {
    const { repo, press, shows } = await open();
    await press(key);
    await shows('exit 0');
    expect(answers(repo)).toEqual(recorded);
  });

  it('highlights the call, ignores stray keys, and asks again after ?', async () => {
    const { repo, press, shows, screen } = await open();
    expect(screen).toContain('\u001b[36msubagent_type');
    for (const key of ['Up', 'x', 'Enter', '?']) await press(key);
    await shows(/\[Y\]es[\s\S]*auth\/routes\.py[\s\S]*\[Y\]es/);
    await press('n');
    await shows('exit 0');
    expect(answers(repo)).toEqual(['no']);
  });

  it('respects NO_COLOR', async () => {
    expect((await open({ NO_COLOR: '1' })).screen).not.toContain('\u001b');
  });
});
