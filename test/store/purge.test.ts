import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLI, Repo, scratch } from '../support/repo.js';
import { filesHolding, segmentsOf } from './git-support.js';

/** A plain word, so that masking lets it through. */
const LEAK = 'bluebird';

function leak(repo = Repo.create(), id = 'leaky') {
  const session = repo.quickSession(id);
  session.start();
  session.shell('ls');
  session.shell(`npm test -- ${LEAK}`, () => ({ status: 1, output: 'Tests: 1 failed, 1 total' }));
  session.shell('pwd');
  session.stop();
  expect(filesHolding(repo.path('.orchestration'), LEAK)).not.toEqual([]);
  return repo;
}

const head = (repo: Repo) => repo.git('log', '-1', '--format=%h');
const purge = (repo: Repo, ...flags: string[]) => repo.json('purge', '--match', LEAK, ...flags);
const shown = (repo: Repo) => JSON.stringify(repo.events());

function expectClean(repo: Repo) {
  expect(filesHolding(repo.root, LEAK)).toEqual([]);
  expect(repo.json('verify').problems).toEqual([]);
}

describe('orch purge', () => {
  it.each([
    ['removes', [], 2],
    ['masks', ['--mask'], 3],
  ])('%s the text everywhere, verifies before and after the commit, and is not undone by rescue', (_, flags, calls) => {
    const repo = leak();
    repo.commit();
    const leaked = head(repo);
    expect(purge(repo, ...flags).remains).toMatchObject({ commits: [leaked], staged: true });
    expectClean(repo);
    expect(repo.events('tool.requested')).toHaveLength(calls);
    expect(repo.events('ledger.purged')).toHaveLength(1);
    repo.commit();
    expectClean(repo.clone());
    repo.git('reset', '--hard', 'HEAD~2');
    const session = repo.quickSession('leaky');
    expect(session.start('resume').notice).toContain('put back');
    session.shell('ls');
    expectClean(repo);
  });

  it('takes an id for its whole call, a session, or text on standard input', () => {
    const repo = leak();
    const [, request] = repo.events('tool.requested');
    expect(repo.json('purge', request?.id.toLowerCase() ?? '').events).toHaveLength(3);
    expectClean(repo);
    leak(repo, 'second').orch('purge', '--session', 'second');
    expect(repo.events().filter(({ session }) => session === 'second')).toEqual([]);
    leak(repo, 'third').run(process.execPath, [CLI, 'purge', '--match', '-'], `${LEAK}\n`);
    expectClean(repo);
  });

  it('changes nothing on a dry run or on bad input', () => {
    const repo = leak();
    const before = shown(repo);
    expect(purge(repo, '--dry-run').events).toHaveLength(3);
    for (const args of [[], ['--match', 'a'], ['01ZZZZZZZZZZZZZZZZZZZZZZZZ'], ['--mask', '--match', 'Bash']]) {
      expect(repo.orch('purge', ...args).status).toBe(2);
    }
    expect(shown(repo)).toBe(before);
  });

  it('removes a torn line that holds the text', () => {
    const repo = leak();
    appendFileSync(repo.path(segmentsOf(repo)[0] ?? ''), `{"v":1,"command":"${LEAK}`);
    purge(repo);
    expectClean(repo);
  });

  it('does not cover up an altered line', () => {
    const repo = leak();
    const [file = ''] = segmentsOf(repo);
    repo.write(file, repo.read(file).replace('"pwd"', '"top"'));
    purge(repo);
    expect(repo.json('verify').problems).toMatchObject([{ kind: 'altered' }]);
  });

  it('reaches other worktrees, which then verify, and what a deleted one left behind', () => {
    const repo = leak();
    repo.commit();
    const [tree, deleted] = ['tree', 'deleted'].map((name) => {
      repo.git('worktree', 'add', '-q', `../${name}`);
      return leak(new Repo(repo.path(`../${name}`)), name);
    }) as [Repo, Repo];
    rmSync(deleted.root, { recursive: true });
    purge(repo);
    expectClean(repo);
    expectClean(tree);
    for (const one of [repo, tree]) one.commit();
    repo.git('merge', 'tree');
    expectClean(repo);
  });

  it('reaches what was kept before git init', () => {
    const repo = new Repo(join(scratch(), 'plain'));
    repo.orch('init');
    leak(repo).git('init', '-q');
    purge(repo);
    expectClean(repo);
  });

  it.each([[[]], [['--mask']]])("with %j, clears the author's clone at its first session after a pull", (flags) => {
    const author = leak();
    author.commit();
    const colleague = author.clone();
    purge(colleague, ...flags);
    colleague.commit();
    author.git('pull', '-q', colleague.root, 'main');
    expect(author.quickSession('next').start().notice).toBe('');
    expectClean(author);
  });

  it('hides a copy that git brings back, and verify says how to remove it', () => {
    const repo = leak();
    repo.commit();
    purge(repo);
    repo.git('restore', '.');
    expect(shown(repo)).not.toContain(LEAK);
    const { ok, problems } = repo.json('verify');
    expect([ok, problems[0].kind]).toEqual([true, 'unpurged']);
    repo.orch('purge', problems[0].message.split(' ').at(-1));
    expectClean(repo);
  });
});

describe('what purge says remains in git', () => {
  it('is nothing, when git never saw the events', () => {
    expect(leak().orch('purge', '--match', LEAK).stdout).toContain('Nothing remains in git history');
  });

  it('is the index, when they were only staged', () => {
    const repo = leak();
    repo.git('add', '-A');
    expect(purge(repo).remains).toMatchObject({ commits: [], staged: true });
  });

  it('is the stash that holds them', () => {
    const repo = leak();
    repo.git('stash', '-u');
    expect(purge(repo).remains.commits).toEqual([repo.git('rev-parse', '--short', 'stash^3')]);
  });

  it('is the commit that held them under the name from before a rescue', () => {
    const repo = leak();
    repo.commit();
    const leaked = head(repo);
    repo.git('revert', '--no-edit', 'HEAD');
    repo.orch('replay');
    expect(repo.orch('purge', '--match', LEAK).stdout).toContain(`remain in git history (${leaked})`);
  });

  it('is the same commit on a second run, which records nothing more', () => {
    const repo = leak();
    repo.commit();
    const leaked = head(repo);
    purge(repo, '--mask');
    repo.commit();
    expect(purge(repo, '--mask')).toMatchObject({ events: [], remains: { commits: [leaked], staged: false } });
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it("is someone else's branch, whose events stay hidden once it is merged", () => {
    const author = Repo.create();
    const repo = author.clone();
    leak(author).commit();
    repo.git('fetch', '-q');
    expect(purge(repo).remains?.commits).toEqual([head(author)]);
    repo.git('merge', 'origin/main');
    expect(shown(repo)).not.toContain(LEAK);
  });
});
