import { posix, win32 } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compileScope, tidyGlob } from '../../src/analysis/scope/compile.js';
import { owns } from '../../src/analysis/scope/match.js';
import { maskText } from '../../src/analysis/secrets/mask.js';
import { describeCall } from '../../src/engine/describe.js';
import type { Action } from '../../src/engine/signal.js';
import { NamesWorkspace } from '../../src/history/import/names.js';
import { absolutePath, nativePath, resolveTyped, splitPath } from '../../src/platform/typed-path.js';
import { Repo } from '../support/repo.js';

const raw = String.raw;
const ROOT = raw`C:\Users\x\repo`;
const home = () => raw`C:\Users\x`;
const ROOTS = [
  ROOT,
  raw`c:\Users\x\repo`,
  'c:/Users/x/repo',
  '/c/Users/x/repo',
  '/C/Users/x/repo',
  '/cygdrive/c/Users/x/repo',
  '/mnt/c/Users/x/repo',
  raw`\\?\C:\Users\x\repo`,
];

describe('with the paths of Windows', () => {
  const inProject = (path: string, cwd: string) => win32.relative(ROOT, absolutePath(path, cwd, home, win32));

  it.each(ROOTS)('%s is the project, as a path and as the current folder', (root) => {
    const slash = root.includes('\\') ? '\\' : '/';
    expect(inProject(`${root}${slash}src${slash}a.ts`, 'D:\\')).toBe(raw`src\a.ts`);
    expect(inProject('src/a.ts', root)).toBe(raw`src\a.ts`);
    expect(resolveTyped([raw`D:\other`, root, 'src'], win32)).toBe(raw`${ROOT}\src`);
  });

  it.each([
    ['/d', 'D:\\'],
    ['/cache/a', raw`C:\cache/a`],
    [raw`~\a`, raw`C:\Users\x\a`],
    [raw`\\?\UNC\host\share\a`, raw`\\host\share\a`],
    ['//host/share/a', '//host/share/a'],
    [raw`link\..\a`, raw`${ROOT}\link\..\a`],
  ])('%s is %s', (path, expected) => {
    expect(absolutePath(path, ROOT, home, win32)).toBe(expected);
  });

  it('a glob is matched name by name, whichever slashes part them', () => {
    expect(splitPath(raw`C:\repo\src/*\*.ts`, win32)).toEqual({ root: 'C:\\', names: ['repo', 'src', '*', '*.ts'] });
  });

  const described = (action: Action, cwd: string) => {
    const call = { id: 'a', tool: 'tool', inputChars: 0, action };
    const { reads, writes } = describeCall(
      call,
      { session: 's', cwd, attended: false },
      new NamesWorkspace(ROOT, [], []),
    );
    return [...reads, ...writes].map(({ path }) => path);
  };

  it.each(ROOTS)('a call that names %s reaches the project', (root) => {
    const actions: Action[] = [
      { kind: 'read', paths: [`${root}/src/a.ts`] },
      { kind: 'shell', command: `rm '${root}/src/a.ts'` },
      { kind: 'shell', command: raw`cd '${root}' && git.exe rm 'src\a.ts'` },
      { kind: 'shell', command: raw`Set-Location ${root}; Remove-Item src\a.ts`, syntax: 'powershell' },
    ];
    for (const action of actions) expect(described(action, raw`D:\other`)).toEqual(['src/a.ts']);
    expect(described({ kind: 'read', paths: ['src/a.ts', '/d/repo/a.ts'] }, root)).toEqual(['src/a.ts', undefined]);
  });

  it.each(ROOTS.filter((root) => !root.startsWith('/C')))('%s is stored as the root', (root) => {
    expect(maskText(`cd ${root} && ls`, { root: ROOT, home: home() })).toBe('cd . && ls');
  });
});

it('leaves those spellings alone on a POSIX system', () => {
  for (const path of ROOTS) expect(nativePath(path, posix)).toBe(path);
  expect(splitPath(raw`/repo/a\b`, posix).names).toEqual(['repo', raw`a\b`]);
});

describe('a scope with backslashes', () => {
  it.each([
    [raw`src\auth\**`, 'src/auth/a/b.ts'],
    [raw`.\src\*.ts`, 'src/a.ts'],
    [raw`src\\auth\\**`, 'src/auth/a.ts'],
    [raw`app\[id]\**`, 'app/[id]/a.ts'],
    [raw`app\(shop)\[id]`, 'app/(shop)/[id]/a.ts'],
    [raw`src/app\[id]\**`, 'src/app/[id]/a.ts'],
    [raw`app\\[id\]\**`, 'app/[id]/a.ts'],
    [raw`app\[id\]\**`, 'app/[id]/a.ts'],
    [raw`app/\[id\]/**`, 'app/[id]/a.ts'],
    [raw`app/\(shop\)/\[x\]`, 'app/(shop)/[x]/a.ts'],
    [raw`app\\[\[...all\]\]\**`, 'app/[[...all]]/a.ts'],
    [raw`\[id\].tsx`, '[id].tsx'],
    [raw`page\[1\].ts`, 'page[1].ts'],
  ])('%s covers %s', (typed, path) => {
    const scope = [tidyGlob(typed)];
    const owner = { id: 'A', scope, ...compileScope(scope) };
    expect([owns(owner, path), owns(owner, 'app/i/a.ts')]).toEqual([true, false]);
  });

  it('starts where you are, if it starts with a dot', () => {
    const repo = Repo.create({ 'web/a.txt': '' });
    new Repo(repo.path('web'), repo.home).orch(
      'intent',
      'add',
      'A',
      '--scope',
      raw`.\src\**`,
      '--scope',
      raw`..\app\[id]`,
    );
    expect(repo.orch('intent', 'check', 'A', 'web/src/a.ts').status).toBe(0);
    expect(repo.orch('intent', 'check', 'A', raw`app\[id]\a.ts`).status).toBe(0);
    expect(repo.orch('intent', 'check', 'A', 'src/a.ts').status).toBe(1);
  });
});
