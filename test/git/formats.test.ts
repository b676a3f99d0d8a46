/** What `orch` reads from git's own files. `npm run test:git` runs it with reftable. */
import { describe, expect, it } from 'vitest';
import { changedInRepository } from '../../src/platform/git-changes.js';
import { branchOf, checkoutStamp } from '../../src/platform/git-head.js';
import { indexBytes } from '../../src/platform/git-index.js';
import { createdMs, hasStash } from '../../src/platform/git-refs.js';
import { GitState } from '../../src/platform/git-state.js';
import { findRepository, type Repository } from '../../src/platform/repository.js';
import { everyWorkTree, mainCheckout } from '../../src/platform/work-trees.js';
import { verify } from '../../src/store/verify.js';
import { Agent, TRACE } from '../store/git-support.js';
import { Repo } from '../support/repo.js';
import { linkedWorkTree, repository, save, sh } from './support.js';

const isReftable = process.env.GIT_DEFAULT_REF_FORMAT === 'reftable';
const gitOf = (repo: Repo) => findRepository(repo.root) as Repository;

it.runIf(isReftable)("the tests' repositories and clones have the format that was asked for", () => {
  const repo = Repo.create();
  for (const one of [repo, repo.clone()]) expect(one.git('rev-parse', '--show-ref-format')).toBe('reftable');
});

describe.each([
  ['the main work tree', () => repository()],
  ['a linked work tree', () => linkedWorkTree(repository())],
])('in %s', (_, open) => {
  it('a switch of branch is seen, though it leaves the index alone', () => {
    const repo = open();
    repo.git('branch', 'topic');
    const before = [checkoutStamp(gitOf(repo)), branchOf(gitOf(repo))];
    repo.git('symbolic-ref', '-m', 'switch', 'HEAD', 'refs/heads/topic');
    expect(checkoutStamp(gitOf(repo))).not.toBe(before[0]);
    expect(branchOf(gitOf(repo))).toBe('refs/heads/topic');
    repo.git('switch', '-q', '--detach');
    expect(branchOf(gitOf(repo))).toMatch(/^HEAD of /);
  });

  it('a stash is seen for as long as it lasts', () => {
    const repo = open();
    const after = (script: string) => [sh(repo, script), hasStash(gitOf(repo))][1];
    expect(['true', 'echo x >> a && git stash', 'git stash pop'].map(after)).toEqual([false, true, false]);
  });

  it('a branch is as old as its latest creation', () => {
    const repo = open();
    const at = (seconds: number, script: string) => {
      sh(repo, `export GIT_COMMITTER_DATE='${seconds} +0200'; ${script}`);
      return createdMs(gitOf(repo), 'refs/heads/topic') / 1000;
    };
    expect(at(1_600_000_000, 'true')).toBe(0);
    expect(at(1_700_000_000, 'git switch -qc topic')).toBe(1_700_000_000);
    expect(at(1_710_000_000, save('b'))).toBe(1_700_000_000);
    expect(at(1_720_000_000, 'git switch -q - && git branch -D topic && git branch topic')).toBe(1_720_000_000);
  });

  it('each operation that stops half-way is named', () => {
    const repo = open();
    sh(
      repo,
      'git switch -qc theirs && echo 1 > a && git commit -qam 1 && git switch -q - && echo 2 > a && git commit -qam 2',
    );
    repo.git('tag', 'REVERT_HEAD', 'theirs');
    expect(new GitState(gitOf(repo)).operation).toBeUndefined();
    repo.git('tag', '-d', 'REVERT_HEAD');
    for (const verb of ['cherry-pick', 'revert', 'merge', 'rebase']) {
      sh(repo, `! git ${verb} theirs`);
      expect(new GitState(gitOf(repo)).operation).toBe(verb);
      repo.git(verb, '--abort');
      expect(new GitState(gitOf(repo)).operation).toBeUndefined();
    }
  });

  it('a commit on a detached HEAD is among the recent changes', () => {
    const repo = open();
    repo.git('switch', '-q', '--detach');
    sh(repo, `find ${gitOf(repo).commonDir} -type f -exec touch -t 202001010000 {} +`);
    const sinceMs = Date.now() - 1000;
    sh(repo, save('b'));
    expect(changedInRepository(gitOf(repo), sinceMs)).toContain(repo.path('b'));
  });
});

const INDEXES = {
  'a split index': 'git config core.splitIndex true && git update-index --split-index',
  'a sparse index': 'mkdir far && touch far/b && git add far && git sparse-checkout set --sparse-index .orchestration',
  'index version 3': 'touch later && git add -N later',
  'index version 4': 'git update-index --index-version 4',
  'feature.manyFiles': 'git config feature.manyFiles true && rm .git/index && git reset -q',
};

function expectScenariosToHold(repo: Repo) {
  const agent = new Agent(repo, 'session-1', { quick: true });
  agent.run('git switch -qc topic', save('b'), 'echo x >> a && git stash -a').stop();
  agent.run('git stash pop', save('c'), 'git reset --hard HEAD~', 'git switch -q - && git merge topic').stop();
  expect([agent.failed, agent.missingFrom()]).toEqual([[], []]);
  expect(verify(repo.project).problems.listed).toEqual([]);
}

describe.each(Object.entries(INDEXES))('with %s', (_, setUp) => {
  it('git is not blocked and no event is lost', () => {
    const repo = repository();
    sh(repo, `${setUp} && git add -A`);
    expectScenariosToHold(repo);
  });

  it('a hook leaves the view alone if git tracks it', () => {
    const repo = repository();
    const agent = new Agent(repo, 'session-1', { quick: true }).run('ls');
    sh(repo, `git add -f ${TRACE} && git commit -qm view && ${setUp}`);
    agent.run('ls');
    expect(repo.git('diff', '--name-only', '--', TRACE)).toBe('');
  });
});

it('a split index counts at its whole size', () => {
  const repo = repository();
  sh(repo, 'seq 200 | xargs touch && git add -A');
  const whole = indexBytes(gitOf(repo));
  sh(repo, INDEXES['a split index']);
  expect(indexBytes(gitOf(repo))).toBeGreaterThan(whole * 0.9);
});

it('SHA-256 ids work in the scenarios, in a range and in a pack', () => {
  const repo = repository({ init: '--object-format=sha256' });
  expectScenariosToHold(repo);
  expect(repo.json('check', 'HEAD~..HEAD').range.head).toHaveLength(64);
  expect(repo.json('pack', '--before', 'now').segments).toBeGreaterThan(0);
  expect(repo.json('verify')).toMatchObject({ ok: true, problems: [] });
});

it.runIf(isReftable)('work trees that are linked by relative paths find each other', () => {
  const main = repository();
  const tree = linkedWorkTree(main, '--relative-paths');
  expect(everyWorkTree(main.project).map(({ root }) => root)).toEqual([main.root, tree.root]);
  expect(mainCheckout(tree.project)?.root).toBe(main.root);
  expectScenariosToHold(tree);
});

it("a sparse submodule's checkout is found from its linked work tree", () => {
  const outer = repository();
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository().root, 'inner');
  const inner = new Repo(outer.path('inner'));
  inner.git('sparse-checkout', 'set', '.orchestration');
  expect(mainCheckout(linkedWorkTree(inner).project)?.root).toBe(inner.root);
});
