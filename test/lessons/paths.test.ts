import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openEngine } from '../../src/features/index.js';
import { acceptLesson, retireLesson, writeLesson } from '../../src/features/lessons/curate.js';
import { gonePaths } from '../../src/features/lessons/gone.js';
import { globsFrom } from '../../src/features/lessons/paths.js';
import { Repo } from '../support/repo.js';
import { quietRepo } from './support.js';

const TEXT = 'Amounts are in cents.';
const FILES = { 'src/billing/tax.ts': 'rate\n', 'src/billing-old/a.ts': '', 'README.md': '' };

const add = (repo: Repo, paths: string[], text = TEXT, by: 'person' | 'agent' = 'person') =>
  writeLesson(openEngine(repo.project), { text, paths }, by).id;

describe('a lesson with a path', () => {
  it.each([
    ['a read', (session) => session.read('src/billing/tax.ts')],
    ['an edit', (session) => session.edit('src/billing/tax.ts', 'rate', 'vat')],
    ['a new file', (session) => session.write('src/billing/new.ts', '')],
    ['cat', (session) => session.shell('cd src && cat billing/tax.ts')],
    ['a glob', (session) => session.shell('head src/*/t*.ts')],
    ['grep', (session) => session.shell('grep -n rate src/billing/tax.ts')],
    ['sed -i', (session) => session.shell('sed -i s/a/b/ src/billing/tax.ts')],
    [
      'a change that only the host saw',
      (session) =>
        session.call('Bash', { command: './gen' }, () => ({
          bashEditDiff: { changedFiles: [`${session.root}/src/billing/tax.ts`] },
        })),
    ],
  ])('is told at %s, once, in the session in which it was added', (_, touch) => {
    const repo = quietRepo(FILES);
    const session = repo.quickSession();
    session.start();
    add(repo, ['src/billing']);
    const others = [session.read('README.md'), session.read('src/billing-old/a.ts'), session.shell('ls src/billing')];
    expect(others.map(({ context }) => context).join('')).not.toContain(TEXT);
    expect(touch(session).context.split(TEXT)).toHaveLength(2);
    expect(session.read('src/billing/tax.ts').context).not.toContain(TEXT);
  });

  it('is told to each subagent, and again after a compaction but not a resume', () => {
    const repo = quietRepo(FILES);
    add(repo, ['**/tax.ts']);
    const main = repo.quickSession();
    const isTold = (agent = main) => agent.read('src/billing/tax.ts').context.includes(TEXT);
    const subagent = main.subagent('a1');
    expect([isTold(), isTold(subagent), isTold(subagent), isTold(main.subagent('a2'))]).toEqual([
      true,
      true,
      false,
      true,
    ]);
    main.send('SessionStart', { source: 'resume' });
    expect(isTold()).toBe(false);
    main.send('SessionStart', { source: 'compact' });
    expect([isTold(), isTold(), isTold(subagent)]).toEqual([true, false, false]);
  });

  it('is not repeated among many, which come a few at a time', () => {
    const repo = quietRepo(FILES);
    for (let count = 0; count < 45; count++) add(repo, ['README.md'], `Lesson ${count}.`);
    const session = repo.quickSession();
    const told = Array.from({ length: 5 }, () => session.read('README.md').context.match(/Lesson \d+\./g) ?? []);
    expect(told.map(({ length }) => length)).toEqual([16, 16, 13, 0, 0]);
    expect(new Set(told.flat()).size).toBe(45);
  });

  it('is told only while it is in force', () => {
    const repo = quietRepo(FILES);
    const id = add(repo, ['README.md'], TEXT, 'agent');
    const isTold = (session: string) => repo.quickSession(session).read('README.md').context.includes(TEXT);
    expect(isTold('pending')).toBe(false);
    acceptLesson(openEngine(repo.project), id);
    expect(isTold('accepted')).toBe(true);
    retireLesson(openEngine(repo.project), id);
    expect(isTold('retired')).toBe(false);
  });

  it.each([
    [['app/[slug]'], 'app/[slug]/page.tsx', 'app/s/page.tsx'],
    [['app/[user-id]/*.tsx'], 'app/[user-id]/page.tsx', 'app/u/page.tsx'],
    [['app/(shop)/[[...rest]]'], 'app/(shop)/[[...rest]]/page.tsx', 'app/shop/r/page.tsx'],
    [['app/\\[x\\]/a.ts'], 'app/[x]/a.ts', 'app/x/a.ts'],
    [['src\\db\\*.{sql,ts}'], 'src/db/a.sql', 'src/db/a.js'],
    [['src', '!src/gen'], 'src/a.ts', 'src/gen/a.ts'],
  ])('with %j names %s and not %s', (paths, named, other) => {
    const repo = quietRepo({ [named]: '', [other]: '' });
    const id = add(repo, paths);
    const session = repo.quickSession();
    expect([other, named].map((file) => session.read(file).context.includes(TEXT))).toEqual([false, true]);
    const gone = () => gonePaths(repo.project, [{ id, paths: globsFrom(paths, repo.project, repo.root) }]).has(id);
    expect(gone()).toBe(false);
    rmSync(repo.path(named));
    expect(gone()).toBe(true);
  });
});

describe('the paths of a lesson', () => {
  it('start at the working directory, and are the same however they were typed', () => {
    const repo = quietRepo(FILES);
    const from = (...typed: string[]) => globsFrom(typed, repo.project, repo.path('src'));
    const spellings = ['billing', './billing/', '.\\billing', '../src/billing', repo.path('src/billing')];
    expect(from(...spellings)).toEqual(['src/billing']);
    expect(from('.', '*.ts', '..', '!gen')).toEqual(['!src/gen', '**', 'src', 'src/*.ts']);
    expect(add(repo, ['a', 'b'])).toBe(add(repo, ['b', 'a']));
  });

  it.each([
    ['../other', 'outside the project'],
    ['..\\other', 'outside the project'],
    ['/etc/hosts', 'outside the project'],
    ['~/notes', 'outside the project'],
    ['C:\\Users\\ada\\x', 'outside the project'],
    [' ', 'is empty'],
    ['!src', 'only takes away'],
    ['{a,b}'.repeat(9), 'more than 8 commas'],
    [`keys/ghp_${'a1B2c3'.repeat(6)}`, 'a secret'],
  ])('cannot be %s', (path, cause) => {
    const repo = quietRepo();
    expect(() => add(repo, [path])).toThrow(cause);
    expect(repo.events()).toEqual([]);
  });

  it('are listed, and flagged by lessons and doctor once they are gone', () => {
    const repo = quietRepo({ ...FILES, '.gitignore': 'dist\n', 'dist/a.js': '' });
    const inSrc = new Repo(repo.path('src'), repo.home);
    expect(inSrc.orch('lessons', 'add', TEXT, '--path', 'billing', 'billing-old').stderr).toContain('in quotes');
    const { id } = inSrc.json('lessons', 'add', TEXT, '--path', 'billing', '--path', '../dist/*.js');
    expect(repo.orch('lessons').stdout).toMatch(new RegExp(`${id}.*\\n  paths: dist/\\*.js, src/billing\\n$`));
    repo.git('add', 'src');
    rmSync(repo.path('src/billing'), { recursive: true });
    expect(repo.json('lessons').guardrails).toMatchObject([{ id, gone: ['src/billing'] }]);
    expect(repo.orch('lessons').stdout).toContain('gone: no file matches src/billing');
    expect(repo.json('doctor').findings.filter(({ subject }) => subject === 'lessons')).toMatchObject([
      { level: 'warning', message: expect.stringContaining(id) },
    ]);
  });

  it('are not gone where a sparse checkout leaves them out', () => {
    const repo = quietRepo(FILES);
    repo.commit();
    repo.git('sparse-checkout', 'set', '.orchestration');
    const gone = gonePaths(repo.project, [{ id: 'one', paths: ['src/billing', 'src/absent'] }]);
    expect(gone.get('one')).toEqual(['src/absent']);
  });
});
