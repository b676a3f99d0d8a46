import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { mayBeIgnored } from '../../src/project/ignore-rules.js';
import { projectAt } from '../../src/project/project.js';
import { inFolder } from '../../src/support/files.js';
import { ignoredAmong } from '../../src/support/git.js';
import { scratch } from '../support/repo.js';

function setUp() {
  const [root, home] = [scratch(), scratch()];
  for (const [name, value] of Object.entries({ HOME: home, XDG_CONFIG_HOME: '', GIT_CONFIG_NOSYSTEM: '1' })) {
    vi.stubEnv(name, value);
  }
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root });
  git('init', '-q');
  const { repository, cache } = projectAt(root);
  return { root, home, git, mayBe: (path: string) => mayBeIgnored(repository, cache, path) };
}

const write = (path: string, text: string) => inFolder(path, () => writeFileSync(path, text));

afterEach(() => vi.unstubAllEnvs());

it('never clears a path that git ignores, and clears many others', () => {
  const { root, git, mayBe } = setUp();
  git('config', 'core.ignoreCase', 'true');
  const letters = ['a', 'B', 'ab', '.', '-', '#', '!', ']', 'é', ' '];
  const marks = ['*', '**', '?', '/', '\\', '[', '[a-c]', '[!a]', '[]a]', '[[:upper:]]', '\r', '\ufeff'];
  const rule = fc.string({ unit: fc.constantFrom(...letters, 'A', '*', ...marks), minLength: 1, maxLength: 4 });
  const name = fc
    .string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 3 })
    .filter((n) => !/^\.+$/.test(n));
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
  const paths = fc.sample(path, { seed: 1, numRuns: 150 });
  const count = { ignored: 0, cleared: 0 };
  for (const text of fc.sample(rule, { seed: 2, numRuns: 250 })) {
    write(join(root, '.gitignore'), `${text}\n`);
    const ignored = ignoredAmong(root, paths);
    const cleared = paths.filter((one) => !mayBe(one));
    expect(
      ignored.filter((one) => cleared.includes(one)),
      text,
    ).toEqual([]);
    count.ignored += ignored.length;
    count.cleared += cleared.length;
  }
  expect(Math.min(count.ignored, count.cleared)).toBeGreaterThan(1000);
});

it('heeds every place where git looks for rules', () => {
  const { root, home, git, mayBe } = setUp();
  const check = (file: string) => {
    expect(mayBe('src/deep/key.pem'), file).toBe(false);
    write(file, '*.pem\n');
    expect(ignoredAmong(root, ['src/deep/key.pem']), file).toHaveLength(1);
    expect([mayBe('src/deep/key.pem'), mayBe('src/deep/a.ts')], file).toEqual([true, false]);
    rmSync(file);
  };
  for (const file of ['.gitignore', 'src/.gitignore', 'src/deep/.gitignore', '.git/info/exclude'])
    check(join(root, file));
  check(join(home, '.config/git/ignore'));
  git('config', '--global', 'core.excludesFile', '~/mine');
  check(join(home, 'mine'));
  git('config', 'core.excludesFile', 'ours');
  check(join(root, 'ours'));
});
