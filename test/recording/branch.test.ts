import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BRANCHES } from '../../src/features/recording/branch.js';
import { Taped } from '../import/support.js';
import { FAIL, quietRepo, run } from '../lessons/support.js';
import { Repo, scratch } from '../support/repo.js';

const story = (repo: Repo) =>
  repo
    .events()
    .sort((a, b) => a.seq - b.seq)
    .flatMap(({ type, agent, branch, checks }) => {
      if (type === 'branch.entered') return [agent, branch ?? 'detached'].filter(Boolean).join(' on ');
      return checks ? 'check' : [];
    });

function started() {
  const repo = quietRepo({ 'a.txt': 'a' });
  repo.commit();
  const session = repo.quickSession();
  session.start();
  const git = (line: string, ...args: string[]) => session.shell(line, () => ({ ...FAIL, git: repo.git(...args) }));
  return { repo, session, git };
}

describe("a live session's branch", () => {
  it('is recorded once, and again after a checkout by anyone', () => {
    const { repo, session } = started();
    run(session, 'npm test', FAIL);
    repo.git('checkout', '-qb', 'fix/login');
    run(session, 'npm test', FAIL);
    expect(repo.store.aggregate(BRANCHES, session.id).current).toBe('fix/login');
    repo.git('checkout', '-q', '--detach');
    run(session, 'npm test', FAIL);
    expect(story(repo)).toEqual(['main', 'check', 'fix/login', 'check', 'detached', 'check']);
  });

  it('is the one that a check ran on, when its line also switches', () => {
    const { repo, git } = started();
    git('git switch -c one && npm test', 'switch', '-c', 'one');
    git('npm test; git switch -c two', 'switch', '-c', 'two');
    expect(story(repo)).toEqual(['main', 'one', 'check', 'check', 'two']);
  });

  it('is that of the work tree in which a subagent runs a check', () => {
    const { repo, session } = started();
    const tree = join(scratch(), 'tree');
    repo.git('worktree', 'add', '-q', '-b', 'side', tree);
    run(session.subagent('helper'), `cd ${tree} && npm test`, FAIL);
    run(session, 'npm test', FAIL);
    expect(story(repo)).toEqual(['main', 'helper on side', 'check', 'check']);
  });

  it('stays in a rebase and in a nested repository', () => {
    const { repo, session } = started();
    repo.git('-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD');
    run(session, 'npm test', FAIL);
    repo.git('init', '-q', '-b', 'other', 'vendor/lib');
    run(session, 'cd vendor/lib && npm test', FAIL);
    expect(story(repo)).toEqual(['main', 'check', 'check']);
  });

  it('is recorded once though its name is cut short', () => {
    const { repo, session } = started();
    repo.git('checkout', '-qb', 'long-name/'.repeat(15).concat('end'));
    for (const _ of [1, 2]) run(session, 'npm test', FAIL);
    expect(repo.events('branch.entered')).toHaveLength(2);
  });

  it('is not recorded without git', () => {
    const repo = new Repo(scratch());
    repo.configure({});
    repo.quickSession().start();
    run(repo.quickSession(), 'npm test', FAIL);
    expect(story(repo)).toEqual(['check']);
  });
});

describe("an imported session's branch", () => {
  function taped(...branches: string[]) {
    const tape = new Taped(quietRepo());
    for (const _ of branches) run(tape.session, 'npm test', FAIL);
    const rows = tape.rows.map((row, at) => ({ ...row, gitBranch: branches[at >> 1] }));
    return {
      whole: tape.save(undefined, rows),
      bare: (count: number) =>
        tape.save(
          undefined,
          rows.slice(0, count).map(({ gitBranch, ...row }) => row),
        ),
    };
  }

  it("is the transcript's", () => {
    const repo = quietRepo();
    repo.json('import', taped('dev', 'dev', 'HEAD', 'main').whole);
    expect(story(repo)).toEqual(['dev', 'check', 'check', 'detached', 'check', 'main', 'check']);
  });

  it('comes only with what is new, where an earlier import had no branches', () => {
    const [repo, { whole, bare }] = [quietRepo(), taped('old', 'dev', 'dev')];
    repo.json('import', bare(4));
    expect(repo.json('import', whole).events).toBe(3);
    expect(repo.json('import', whole).events).toBe(0);
    expect(story(repo)).toEqual(['check', 'check', 'dev', 'check']);
    expect(repo.json('verify').problems).toEqual([]);
  });
});
