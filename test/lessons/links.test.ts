import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { refreshLessons } from '../../src/features/lessons/refresh.js';
import { withoutImports } from '../../src/platform/markdown.js';
import { Repo, scratch } from '../support/repo.js';
import { FILE, NOTES, quietRepo, stumbleOnPython } from './support.js';

const SECRET = 'KEY=hunter2\n';
const LESSON = 'Seed the database.';

function link(repo: Repo, file: string, target: string) {
  mkdirSync(repo.path(`${file}/..`), { recursive: true });
  rmSync(repo.path(file), { recursive: true, force: true });
  symlinkSync(target, repo.path(file));
}

describe('a link under .orchestration', () => {
  it.each([
    [NOTES, '../../outside/notes.md'],
    [FILE, '../../outside/notes.md'],
    ['.orchestration/lessons', '../outside'],
  ])('at %s is not read or written; the lessons reach the agent, and the person is told once', (file, target) => {
    const repo = quietRepo({ 'outside/notes.md': SECRET });
    link(repo, file, target);
    repo.orch('lessons', 'add', LESSON);
    const { context, notice } = repo.quickSession('one').start();
    expect(context).toContain(LESSON);
    expect(notice.split(`${file} is a symbolic link`)).toHaveLength(2);
    expect(repo.quickSession('two').start().notice).toBe('');
    const { stdout, stderr } = repo.orch('lessons');
    expect(stderr).toContain(file);
    repo.orch('replay');
    expect(context + notice + stdout + (file === NOTES ? repo.read(FILE) : '')).not.toContain('hunter2');
    expect(readdirSync(repo.path('outside'))).toEqual(['notes.md']);
    expect(repo.read('outside/notes.md')).toBe(SECRET);
  });

  it('at the notes leaves typed text where it is', () => {
    const repo = quietRepo({ '.env': SECRET, [FILE]: 'Typed.\n' });
    link(repo, NOTES, '../../.env');
    expect(repo.orch('replay').stdout).toContain('not written');
    expect([repo.read(FILE), repo.read('.env')]).toEqual(['Typed.\n', SECRET]);
  });

  it('at a temporary name is not written through', () => {
    const repo = quietRepo({ '.env': SECRET });
    link(repo, `${FILE}.${process.pid}.tmp`, '../../.env');
    expect(refreshLessons(repo.store, 'person').written).toBe(true);
    expect(repo.read('.env')).toBe(SECRET);
  });

  it.each([
    ['active_intents.yaml', ['intent', 'add', 'A', '--name', 'A']],
    ['hook_registry.json', ['backtest']],
    ['report.html', ['report', '--out', '.orchestration/report.html']],
  ])('at %s stops %j', (name, args) => {
    const repo = quietRepo({ '.env': SECRET });
    link(repo, `.orchestration/${name}`, '../.env');
    const { status, stderr } = repo.orch(...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`${name}: is a symbolic link`)]);
    expect(repo.read('.env')).toBe(SECRET);
  });

  it.each(['.local', '.local/cache'])('at %s stops all writing in a project without git', (name) => {
    const [repo, outside] = [new Repo(scratch()), scratch()];
    repo.configure({});
    link(repo, `.orchestration/${name}`, outside);
    const session = repo.quickSession();
    session.start();
    stumbleOnPython(session);
    expect(repo.orch('replay')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${name}: is a symbolic`) });
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe('an @path in the notes', () => {
  it.each([
    '@../../.env',
    'See **@~/.ssh/id_rsa** and [@/etc/passwd](x).',
    '\\@../../.env',
    'a@b.co@../../.env',
    '<div>\n```\n</div>\n\n@../../.env\n```',
    '\\` @x/../../../.env `',
    '`a\n\n@../../.env `',
    '@linked',
  ])('imports nothing: %j', (note) => {
    const repo = quietRepo({ [NOTES]: note });
    repo.quickSession().start();
    expect(repo.read(FILE)).toContain('## Notes');
    expect(repo.read(FILE)).not.toMatch(/@(?!\u200b)/);
    expect(repo.read(NOTES)).toBe(note);
  });

  it('leaves addresses, packages and decorators fit to copy', () => {
    const note = 'Ask kim@example.invalid about `npm i @types/node`.\n\n```py\n@pytest.fixture\n```';
    expect(withoutImports(note)).toBe(note);
  });

  it('is made inert again after a formatter has undone the escape', () => {
    const repo = quietRepo({ [NOTES]: '@../../.env' });
    repo.quickSession('one').start();
    repo.write(FILE, repo.read(FILE).replace('&#64;', '@'));
    repo.quickSession('two').start();
    expect(repo.read(FILE)).not.toContain('@');
  });
});

it('writes no lessons on a branch that has no .orchestration', () => {
  const repo = Repo.create();
  repo.git('rm', '-rq', '.orchestration');
  rmSync(repo.path('.orchestration/lessons'), { recursive: true, force: true });
  expect(existsSync(repo.path('.orchestration'))).toBe(true);
  expect(refreshLessons(repo.store, 'person').written).toBe(false);
  repo.quickSession().start();
  expect(existsSync(repo.path(FILE))).toBe(false);
});
