import { describe, expect, it } from 'vitest';
import { governed, sh, working } from './support.js';

const LINES = [
  'git restore .',
  'git checkout -- .',
  'git checkout .',
  'git restore --staged --worktree .',
  'git checkout HEAD -- .',
];

describe.each(LINES)('`%s`', (line) => {
  it('passes when only files in scope would change, and is recorded as changing those', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    session.edit('auth/a.txt', 'one', '1');
    expect(sh(repo, session, line).decision).toBeUndefined();
    expect(repo.events('tool.completed').at(-1).changes).toMatchObject([{ path: 'auth/a.txt' }]);
    expect(session.write('auth/a.txt', 'anew\n').decision).toBeUndefined();
  });

  it('is denied for just the file outside the scope that it would change or bring back', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    repo.write('billing/b.txt', "a person's work\n");
    repo.run('rm', ['docs/d.txt']);
    expect(sh(repo, session, line).decision).toBe('deny');
    expect(repo.events('tool.refused')).toMatchObject([{ files: ['billing/b.txt', 'docs/d.txt'] }]);
  });
});

it('counts a staged change only where the index is not the source', () => {
  const repo = governed();
  const session = working(repo, 'AUTH');
  repo.write('billing/b.txt', 'staged\n');
  repo.git('add', 'billing');
  expect(sh(repo, session, 'git restore .').decision).toBeUndefined();
  expect(sh(repo, session, 'git restore --source=HEAD billing').decision).toBe('deny');
});

it('counts what another commit would bring, and all of a folder when the commit is not known', () => {
  const repo = governed();
  repo.write('billing/b.txt', 'later\n');
  repo.commit();
  const session = working(repo, 'AUTH');
  expect(sh(repo, session, 'git checkout HEAD~1 -- docs').decision).toBeUndefined();
  expect(sh(repo, session, 'cd billing && git restore -s HEAD~1 .').reason).toContain('billing/b.txt');
  expect(sh(repo, session, 'git checkout "$OLD" -- docs').reason).toContain('docs/d.txt');
});

it('finds the one changed file among more than a walk of the folder would reach', () => {
  const many = Array.from({ length: 2100 }, (_, n) => [`auth/many/${n}.txt`, '']);
  const repo = governed({ ...Object.fromEntries(many), 'auth/keys/deep/er/k.txt': 'key\n' });
  repo.write('auth/keys/deep/er/k.txt', 'changed\n');
  expect(sh(repo, working(repo, 'AUTH'), 'git restore auth').reason).toContain('auth/keys/deep/er/k.txt');
});
