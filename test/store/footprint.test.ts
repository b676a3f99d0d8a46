import { existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readFaults } from '../../src/engine/faults.js';
import { verify } from '../../src/store/verify.js';
import { Repo, scratch } from '../support/repo.js';
import { Agent, TRACE } from './git-support.js';

const COMMIT = 'git add -A && git commit -qm work';
/** The tests have no forge, so the shell skips what the hook sees. */
const OPEN_REQUEST = 'true || gh pr create --title secret-plan';

/** An agent in a clone with a remote. The tag `before` is from before `orch init`. */
function agentAtWork() {
  const origin = new Repo(`${scratch()}/origin`);
  origin.write('a.txt', 'a\n');
  origin.run('sh', ['-ec', 'git init -q -b main && git add a.txt && git commit -qm a && git tag before']);
  origin.orch('init');
  origin.commit();
  const repo = origin.clone('--bare').clone();
  repo.orch('init');
  const agent = new Agent(repo, 'session-1', { quick: true });
  agent.session.start();
  return agent.prompt();
}

const status = (repo: Repo) => repo.git('status', '--porcelain', '-uall');
const added = (repo: Repo, commit = 'HEAD') =>
  repo.git('show', '--format=', '--name-only', commit, '--', TRACE).split('\n').filter(Boolean);
const committed = (repo: Repo, commit = 'HEAD') => repo.git('show', '--format=', commit, '--', TRACE);

function expectNothingLost(agent: Agent) {
  expect(agent.failed).toEqual([]);
  expect(readFaults(agent.repo.project)).toEqual([]);
  // What another branch has committed is read there, and is a gap here.
  const branches = agent.repo.git('for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n');
  const clones = branches.map((name) => agent.repo.clone('-b', name));
  const ledgers = [agent.repo, ...clones.filter((clone) => existsSync(clone.path('.orchestration')))];
  const missing = ledgers.map((one) => agent.missingFrom(one));
  expect(agent.sent.filter((event) => missing.every((list) => list.includes(event)))).toEqual([]);
  expect(verify(agent.repo.project).problems.listed.filter(({ kind }) => kind !== 'gap')).toEqual([]);
}

describe('after an agent commits, pushes and stops', () => {
  it.each([
    [[`${COMMIT} && git push -q`]],
    [[COMMIT, 'git status', 'git push -q', OPEN_REQUEST]],
    [['git add .', 'git status', 'git commit -qm work', 'git push -q']],
    [['git commit -qam work', 'git push -q']],
    [['git add a.txt && git commit -qm work', 'git push -q']],
    [['git switch -qc topic', COMMIT, 'git push -qu origin topic', 'git switch -q main']],
  ])('with %j the tree is clean, and the log has every event', (commands) => {
    const agent = agentAtWork();
    agent.session.edit('a.txt', 'a', 'b');
    agent.run(...commands).stop();
    agent.session.send('SubagentStop', { agent_id: 'late' });
    agent.session.send('SessionEnd');
    expect(status(agent.repo)).toBe('');
    expectNothingLost(agent);
  });

  it('the tree is clean also when the push is a later turn', () => {
    const agent = agentAtWork().run(`echo b >> a.txt && ${COMMIT}`);
    agent.stop();
    agent.prompt().run('git push -q').stop();
    expect(status(agent.repo)).toBe('');
    expectNothingLost(agent);
  });

  it.each([
    ['a prompt', (agent: Agent) => agent.prompt()],
    ['a change', (agent: Agent) => agent.session.edit('a.txt', 'a', 'c')],
    ["another session's call", (agent: Agent) => agent.repo.quickSession('other').read('a.txt')],
    ['orch replay', (agent: Agent) => agent.repo.orch('replay')],
  ])("%s brings the rest back for a person's git add", (_, next) => {
    const agent = agentAtWork().run(COMMIT, 'git push -q');
    expect(agent.repo.json('status').waiting).toBe(4);
    next(agent);
    agent.repo.git('add', '.orchestration');
    agent.repo.git('commit', '-qm', 'Ledger');
    expect(added(agent.repo)).toHaveLength(1);
    expect(agent.missingFrom(agent.repo.clone())).toEqual([]);
  });

  it('the person is told once when the commit left the record of its changes out', () => {
    const agent = agentAtWork();
    agent.session.edit('a.txt', 'a', 'b');
    expect(agent.run('git commit -qam work').stop()).toContain('not committed');
    expect(agent.prompt().run('git push -q').stop()).toBe('');
    agent.prompt().run(COMMIT);
    expect(committed(agent.repo)).toContain('"files":["a.txt"]');
  });

  it('the record of work that is still uncommitted stays in sight', () => {
    const agent = agentAtWork();
    agent.session.edit('a.txt', 'a', 'b');
    agent.run('git push -q').stop();
    expect(status(agent.repo)).toContain(TRACE);
  });

  it("the end of a session does not dirty the tree after a person's commit", () => {
    const agent = agentAtWork().run('ls');
    agent.stop();
    agent.repo.commit();
    agent.session.send('SessionEnd');
    expect(status(agent.repo)).toBe('');
  });
});

describe('a commit adds one segment, with all that came before', () => {
  it.each([
    ['git status and partial adds', ['touch a.txt', 'git status', 'git add a.txt', 'git reset -q', 'git diff']],
    ['a stash', ['git stash -q', 'git stash pop -q']],
    ['a stash of untracked files', ['git stash -qu', 'ls', 'git stash pop -q']],
    ['an earlier add', ['git add -A', 'echo c >> a.txt']],
    ['a commit that a hook refused', ['git add -A && ! git commit -qm x --author=nobody', 'echo c >> a.txt']],
    ['an add that never ran', ['git add -A', 'false && git add -A || true', 'git diff --quiet -- .orchestration']],
    ['a new branch', ['git switch -qc topic']],
    ['an earlier commit that left it out', ['git commit -qam first']],
    ['git at work', ['touch .git/index.lock', 'ls', 'rm .git/index.lock']],
  ])('after %s', (_, commands) => {
    const agent = agentAtWork().run('echo b >> a.txt', ...commands, COMMIT);
    expect(added(agent.repo)).toHaveLength(1);
    expect(status(agent.repo)).toBe('');
    expect(agent.missingFrom(agent.repo.clone())).toEqual(agent.sent.slice(-1));
    expectNothingLost(agent);
  });

  it('for each of three commits, by two sessions and a person', () => {
    const one = agentAtWork();
    const two = new Agent(one.repo, 'two', { quick: true });
    one.run('echo 1 >> a.txt', 'git status', COMMIT);
    two.run('echo 2 >> b.txt', 'git add -A', 'git commit -qm two');
    one.prompt().run('echo 3 >> a.txt', 'git status');
    one.repo.git('status');
    one.run('ls').repo.commit();
    expect(['HEAD~2', 'HEAD~', 'HEAD'].map((commit) => added(one.repo, commit).length)).toEqual([1, 1, 1]);
    expect([one, two].flatMap((agent) => agent.missingFrom(one.repo.clone()))).toEqual([]);
  });
});

describe('events stay with their branch', () => {
  const SPIKE = ['git switch -qc spike', 'echo x > secret-plan.txt'];
  const NEXT = ['echo b >> a.txt', COMMIT];
  const PROMPT = 'a new turn';

  it.each([
    [
      'a spike that was committed and deleted',
      [...SPIKE, COMMIT, 'git switch -q main', 'git branch -qD spike', PROMPT],
    ],
    [
      'a spike of one line',
      [
        'git switch -qc spike && echo x > secret-plan.txt && git add -A && git commit -qm x && git switch -q main',
        'git branch -qD spike',
        PROMPT,
      ],
    ],
    ['a spike that was thrown away', [...SPIKE, 'rm secret-plan.txt', 'git switch -q main', 'git switch -qc next']],
    ['a look at a spike', [...SPIKE, COMMIT, PROMPT, 'cat secret-plan.txt', 'git switch -qc next main']],
    [
      'a spike with a namesake',
      [
        ...SPIKE,
        COMMIT,
        OPEN_REQUEST,
        'git switch -q main',
        'git branch -qD spike',
        'sleep 1.1',
        'git switch -qc spike',
      ],
    ],
    ['a pull request', ['git switch -qc one', COMMIT, OPEN_REQUEST, 'git switch -qc next main']],
    [
      'a pull request, a turn earlier',
      ['git switch -qc one', COMMIT, OPEN_REQUEST, PROMPT, 'git switch -q main', 'git switch -qc next'],
    ],
    [
      'a pull request, under a stacked branch',
      ['git switch -qc one', COMMIT, OPEN_REQUEST, PROMPT, 'git switch -qc next'],
    ],
    [
      'a pull request, before one line that branches and commits',
      [COMMIT, OPEN_REQUEST, PROMPT, `git switch -qc next && ${COMMIT}`],
    ],
  ])('%s is in the log, and not in the next commits', (_, steps) => {
    const agent = agentAtWork();
    for (const step of [...steps, ...NEXT]) {
      if (step === PROMPT) agent.stop();
      step === PROMPT ? agent.prompt() : agent.run(step);
    }
    agent.stop();
    agent.repo.orch('replay');
    agent.repo.commit();
    expect(agent.repo.run('git', ['grep', '-l', 'secret-plan', 'HEAD', '--', TRACE]).stdout).toBe('');
    expect(agent.repo.orch('log').stdout).toContain('secret-plan');
    expectNothingLost(agent);
  });

  it('also when a person switches between two sessions, and they join when the branch is back', () => {
    const agent = agentAtWork().run('git switch -qc one', 'echo x > secret-plan.txt');
    const { repo } = agent;
    repo.git('add', 'secret-plan.txt');
    repo.git('commit', '-qm', 'Plan');
    repo.git('switch', '-q', 'main');
    const next = new Agent(repo, 'next', { quick: true }).run(...NEXT);
    expect(committed(repo)).not.toContain('secret-plan');
    next.run('git switch -q one', ...NEXT);
    expect(committed(repo)).toContain('secret-plan');
  });

  it('work that moves to a new branch takes its events along', () => {
    const agent = agentAtWork().run('cat a.txt', 'echo b >> a.txt', 'git switch -qc topic', COMMIT);
    expect(agent.missingFrom(agent.repo.clone('-b', 'topic'))).toEqual(agent.sent.slice(-1));
  });

  it("a deleted spike's failing test is no lesson on another branch", () => {
    const agent = agentAtWork().run('git switch -qc spike');
    agent.session.shell('npm test', () => ({ status: 1, output: 'FAIL spike.test.ts > flies\n' }));
    expect(agent.repo.json('lessons').checks).toHaveLength(1);
    agent.run(COMMIT, 'git switch -q main', 'git branch -qD spike').stop();
    expect(agent.repo.json('lessons').checks).toEqual([]);
  });

  it('a decision that another branch holds is in force, and is not copied into this one', () => {
    const agent = agentAtWork().run('git switch -qc topic');
    agent.repo.orch('prefs', 'set', 'exploration', 'always');
    agent.run(COMMIT, 'git switch -q main').stop();
    expect(status(agent.repo)).toBe('');
    expect(agent.repo.json('prefs')).toEqual({ exploration: 'always' });
  });

  it('a ledger that git ignores is left where it is', () => {
    const agent = agentAtWork();
    agent.repo.write('.git/info/exclude', '.orchestration/\n');
    agent.run(...SPIKE, COMMIT, 'git switch -q main', ...NEXT).stop();
    expect(agent.repo.json('status')).toMatchObject({ waiting: 0, events: agent.repo.events().length });
  });
});

it.each([
  ['ignored files stay behind', []],
  ['the folder is gone', ['git clean -qfdx']],
])('adds nothing to a checkout from before init, where %s', (_, commands) => {
  const agent = agentAtWork().run('ls', 'git switch -qc old before', ...commands);
  const { repo } = agent;
  const files = () => (existsSync(repo.project.dir) ? readdirSync(repo.project.dir, { recursive: true }) : 'none');
  const before = files();
  agent.prompt().run('echo b >> a.txt', COMMIT).stop();
  repo.orch('prefs', 'set', 'exploration', 'always');
  repo.orch('replay');
  expect(files()).toEqual(commands.length > 0 ? 'none' : before);
  expect([status(repo), added(repo)]).toEqual(['', []]);
  expectNothingLost(agent);
  agent.run('git switch -q main').stop();
  expect(repo.json('prefs')).toEqual({ exploration: 'always' });
});

it('does not hide damage when it moves a segment', () => {
  const agent = agentAtWork().run('echo teh >> a.txt');
  const { repo } = agent;
  const file = status(repo).split('\n').at(-1).slice(3);
  const text = repo.read(file);
  rmSync(repo.path(file));
  repo.write(file, text.replace('"tool":"Bash"', '"tool":"Dash"'));
  agent.run('git switch -qc topic');
  expect(verify(repo.project).problems.listed).toMatchObject([{ kind: 'altered' }]);
});
