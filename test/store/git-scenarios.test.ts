import { describe, expect, it } from 'vitest';
import { readFaults } from '../../src/engine/faults.js';
import { verify } from '../../src/store/verify.js';
import { Repo, scratch } from '../support/repo.js';
import { Agent, commitAll, TRACE } from './git-support.js';

/** In place of a command: the agent's turn ends here, so rescue runs. */
const STOP = 'stop';
const save = (file: string, text = file) => `echo ${text} >> ${file} && git add -A && git commit -qm ${text}`;
const DIVERGE = ['git switch -qc topic', save('b'), 'git switch -q main', save('c')];
const CLASH = ['git switch -qc topic', save('a', 'ours'), 'git switch -q main', save('a', 'theirs')];
const REBASE_CLASH = [...CLASH, 'git switch -q topic', '! git rebase main', STOP];
const ONLY_A_CONFLICTS = 'test "$(git diff --name-only --diff-filter=U)" = a';
const UPSTREAM =
  'git clone -q . ../up && git remote add up ../up && (cd ../up && echo u > u && git add u && git commit -qm u)';
const STASHING_HOOK = String.raw`printf '#!/bin/sh\ngit stash -q -u --keep-index && git stash pop -q\n' > .git/hooks/pre-commit`;

const SCENARIOS: Record<string, string[]> = {
  'commit -am, then checkout': [
    save('a'),
    'git checkout -qb topic',
    'echo x >> a && git commit -qam x',
    'git checkout -q main',
  ],
  'stash and pop': [save('a'), 'echo x >> a && git stash', STOP, 'git stash pop'],
  'stash of staged segments and pop': ['git add -A', 'git stash', STOP, 'git stash pop'],
  'stash -u and pop': ['echo x >> a && git stash -u', STOP, 'git stash pop'],
  'stash -u and drop': ['git stash -u', 'git stash drop'],
  'stash -a and pop': ['echo x >> a && git stash -a', 'ls', 'git stash pop'],
  'stash -a, and pop in a later turn': ['git stash -a', STOP, 'git stash pop'],
  'stash -a and drop': ['git stash -a', 'git stash drop'],
  rebase: [...DIVERGE, 'git switch -q topic', 'git rebase main'],
  'rebase with a conflict, continued': [
    ...REBASE_CLASH,
    ONLY_A_CONFLICTS,
    'cat a',
    'echo both > a && git add -A',
    'git rebase --continue',
  ],
  'rebase aborted': [...REBASE_CLASH, 'git add -A', 'git rebase --abort', 'git merge -X ours main'],
  'interactive rebase that drops a commit': [
    save('b'),
    save('c'),
    'GIT_SEQUENCE_EDITOR="sed -i.old 1d" git rebase -i HEAD~2',
  ],
  merge: [...DIVERGE, 'git merge topic'],
  'merge aborted': [...CLASH, '! git merge topic', ONLY_A_CONFLICTS, 'git merge --abort', 'git merge -X ours topic'],
  'squash merge': [...DIVERGE, 'git merge --squash topic', 'git commit -qm squashed', 'git branch -D topic'],
  'cherry-pick': [...DIVERGE, 'git cherry-pick topic', 'git merge topic'],
  revert: [save('b'), 'git revert --no-edit HEAD'],
  amend: [save('b'), 'git add -A && git commit -q --amend -m again', 'git commit -q --amend -m more'],
  'reset --hard': [save('b'), 'git add -A', 'git reset --hard'],
  'reset --hard HEAD~': [save('b'), 'git reset --hard HEAD~'],
  'reset --soft and a new commit': [save('b'), save('c'), 'git reset --soft HEAD~2', 'git commit -qm both'],
  'restore .': [save('b'), 'git add -A', 'git restore .'],
  'clean -fd': ['git clean -fd'],
  'clean -fdx': ['git clean -fdx'],
  'branch -D': ['git switch -qc topic', save('b'), 'git switch -q main', STOP, 'git branch -D topic'],
  'a commit on a detached HEAD, left behind': ['git switch -q --detach', save('b'), 'git switch -q main'],
  'gc after a reset': [
    save('b'),
    'git reset --hard HEAD~',
    'git reflog expire --expire=now --all && git gc -q --prune=now',
  ],
  bisect: [
    save('b'),
    save('c'),
    save('d'),
    'git bisect start HEAD HEAD~4',
    STOP,
    'git bisect bad',
    STOP,
    'git bisect reset',
  ],
  'a branch from before init, and back': [save('b'), 'git switch -qc old before', STOP, 'git switch -q main'],
  'a commit on a branch from before init, merged': [
    'git switch -qc old before',
    STOP,
    save('b'),
    'git switch -q main',
    'git merge old',
  ],
  'sparse checkout without the ledger': [
    'mkdir src',
    save('src/b', 'b'),
    'git sparse-checkout set src',
    STOP,
    'git sparse-checkout disable',
  ],
  'pull --rebase --autostash': [
    UPSTREAM,
    save('b'),
    'echo x >> a && git add -A',
    'git pull -q --rebase --autostash up main',
  ],
  'add -N, then add -p': ['git add -N .', 'yes | git add -p', 'git commit -qm parts', 'git diff --quiet'],
  'add -N, then checkout -- .': ['git add -N .', 'git checkout -- .'],
  'a pre-commit hook that stashes': [
    `${STASHING_HOOK} && chmod +x .git/hooks/pre-commit`,
    'echo x >> a && git add a',
    'git commit -qm x',
    save('b'),
  ],
  'a worktree, merged': [
    'git worktree add -q ../tree',
    `cd ../tree && ${save('b')}`,
    save('c'),
    'git merge tree',
    'git worktree remove ../tree',
  ],
};

/** The tag `before` is from before `orch init`. */
function repository() {
  const repo = new Repo(`${scratch()}/project`);
  repo.write('a', 'a\n');
  repo.run('sh', ['-ec', 'git init -q -b main && git add a && git commit -qm a && git tag before']);
  repo.orch('init');
  repo.commit();
  return repo;
}

function expectWhole(repo: Repo, ...agents: Agent[]) {
  expect(agents.flatMap((agent) => agent.failed)).toEqual([]);
  expect(readFaults(repo.project)).toEqual([]);
  expect(agents.flatMap((agent) => agent.missingFrom(repo))).toEqual([]);
  expect(repo.git('ls-files', '--unmerged')).toBe('');
  expect(verify(repo.project).problems.listed.filter(({ kind }) => kind !== 'deleted')).toEqual([]);
}

/** Merges as a forge does: with no work tree, so with no `.gitattributes`. Gives a clone of the result. */
function mergeOnForge(repo: Repo, theirs: Repo) {
  const forge = repo.clone('--bare');
  forge.git('fetch', '-q', theirs.root, 'topic:incoming');
  const tree = forge.git('merge-tree', '--write-tree', 'main', 'incoming');
  forge.git(
    'update-ref',
    'refs/heads/main',
    forge.git('commit-tree', tree, '-p', 'main', '-p', 'incoming', '-m', 'Merge'),
  );
  return forge.clone('-b', 'main');
}

describe('with the hook on both sides of every command', () => {
  it.each(Object.entries(SCENARIOS))('%s neither blocks nor loses an event', (_, steps) => {
    const agent = new Agent(repository());
    for (const step of steps) step === STOP ? agent.stop() : agent.run(step);
    agent.stop();
    expectWhole(agent.repo, agent);
  });

  it('pull --rebase between two clones keeps the events of both', () => {
    const forge = repository().clone('--bare');
    const [one, two] = ['one', 'two'].map((id) => new Agent(forge.clone(), id)) as [Agent, Agent];
    one.run(save('b'), 'git push -q');
    two.run(save('c'), 'git pull -q --rebase');
    commitAll(two.repo);
    two.repo.git('push', '-q');
    one.run('git pull -q --rebase');
    expectWhole(one.repo, one, two);
  });

  it("a forge merges one session's two branches", () => {
    const agent = new Agent(repository()).run(...DIVERGE);
    for (const branch of ['topic', 'main']) {
      agent.repo.git('switch', '-q', branch);
      commitAll(agent.repo);
    }
    expectWhole(mergeOnForge(agent.repo, agent.repo), agent);
  });

  it("a forge merges two sessions' branches", () => {
    const one = new Agent(repository(), 'one').run(save('b'));
    const two = new Agent(one.repo.clone(), 'two').run('git switch -qc topic', save('c'));
    one.run(save('d'));
    for (const { repo } of [one, two]) commitAll(repo);
    expectWhole(mergeOnForge(one.repo, two.repo), one, two);
  });

  it("a person's add, commit and clone in mid-session carry every event so far", () => {
    const agent = new Agent(repository()).run('ls', 'ls');
    agent.repo.git('add', '.orchestration');
    agent.repo.git('commit', '-qm', 'Ledger');
    expectWhole(agent.repo.clone(), agent);
    agent.run('ls', 'git diff --quiet HEAD');
    expectWhole(agent.repo, agent);
  });

  it.each([
    ['an autocrlf', ['-c', 'core.autocrlf=true']],
    ['a shallow', ['--no-local', '--depth=1']],
  ])('%s clone has the same bytes, and goes on recording', (_, options) => {
    const first = new Agent(repository(), 'first').run(save('b'));
    commitAll(first.repo);
    const second = new Agent(first.repo.clone(...options), 'second');
    for (const file of first.repo.git('ls-files', TRACE).split('\n')) {
      expect(second.repo.read(file)).toBe(first.repo.read(file));
    }
    second.run(save('c'), 'git reset --hard HEAD~').stop();
    expectWhole(second.repo, first, second);
  });
});

describe('the two commands that can block', () => {
  it('worktree remove needs --force while a session there has not committed, and the events outlive it', () => {
    const main = new Agent(repository(), 'main').run('git worktree add -q ../tree');
    const guest = new Agent(new Repo(main.repo.path('../tree')), 'guest').run('ls');
    main.run('git worktree remove ../tree');
    expect(main.failed.splice(0)).toEqual([
      { command: 'git worktree remove ../tree', output: expect.stringContaining('--force') },
    ]);
    main.run('git worktree remove --force ../tree').stop();
    expectWhole(main.repo, main, guest);
  });

  it('worktree remove needs no --force after the agent has committed', () => {
    const main = new Agent(repository(), 'main').run('git worktree add -q ../tree');
    const guest = new Agent(new Repo(main.repo.path('../tree')), 'guest').run(save('b'));
    main.run('git merge tree', 'git worktree remove ../tree').stop();
    expectWhole(main.repo, main, guest);
  });

  it("checking out the old commit after an agent's reset HEAD~ is not refused", () => {
    const agent = new Agent(repository());
    agent.run('git add -A && git commit -qm x && git tag old', 'git reset HEAD~', 'git checkout old').stop();
    expectWhole(agent.repo, agent);
  });
});
