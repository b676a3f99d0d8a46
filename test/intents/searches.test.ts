import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeCall, inRepository } from '../../src/engine/describe.js';
import { DiskWorkspace } from '../../src/engine/workspace/disk.js';
import { Repo } from '../support/repo.js';
import { governed, sh, working } from './support.js';

const FILES = {
  '.prettierignore': 'src/gen\n',
  'README.md': 'old\n',
  'src/a.ts': 'call(old)\n',
  'src/b.ts': 'OLDER\n',
  'src/c.py': 'old = 1\n',
  'src/gen/d.ts': 'old\n',
  'lib/e.ts': 'a+b\n',
  'lib/f.go': 'package f\n',
  'web/package.json': '{}\n',
  'web/g.ts': 'g\n',
};

let calls = 0;

function foreseen(repo: Repo, command: string): string[] {
  const call = { id: `c${++calls}`, tool: 'shell', action: { kind: 'shell' as const, command }, inputChars: 0 };
  const origin = { session: 's', cwd: repo.root, attended: false };
  const { writes } = describeCall(call, origin, new DiskWorkspace(repo.project));
  return inRepository(writes)
    .map(({ path }) => path)
    .sort();
}

describe('writes through find and xargs', () => {
  const SED = 'sed -i.orig s/^/x/';

  it('are the very files that the real programs change', () => {
    const repo = Repo.create({ ...FILES, '.gitignore': '*.orig\n' });
    const commands = [
      `find src -name '*.ts' -exec ${SED} {} +`,
      `find src lib -type f ! -name '*.ts' -exec ${SED} {} \\;`,
      `find . \\( -name '*.py' -o -iname 'READ*.MD' \\) -exec ${SED} {} +`,
      `find . -name '*.py' -o -name '*.go' -exec ${SED} {} +`,
      `find . -path ./src/gen -prune -o -name '*.ts' -print0 | xargs -0 ${SED}`,
      `find . -name '*.ts' -not -path '*/gen/*' -execdir ${SED} {} +`,
      "find src -maxdepth 1 -name '[a-b].*' -delete",
      "find s*/ -mindepth 2 -path 'src/*.ts' -delete",
      'find src -type d -name gen -prune -exec rm -rf {} +',
      `find src -name '*.ts' -exec grep -q old {} \\; -exec ${SED} {} \\;`,
      `find src -name '*.ts' -exec grep -l old {} + | xargs ${SED}`,
      `cd src && find . -name '*.ts' | grep -v gen | sort | xargs -I{} ${SED} {}`,
      "find src -name '*.ts' | xargs grep -il old | xargs rm",
      'grep -rl old src | xargs rm',
      "grep -rlw --include='*.ts' --exclude-dir=gen -i old . | xargs rm",
      "grep -rl 'call(o\\|a+b' src lib | xargs rm",
      "grep -rlE '^(OLD|a\\+)[[:alpha:]]+$' src lib | xargs rm",
      "grep -lF -e '(old)' -e '= 1' src/*.ts src/c.py | xargs rm",
      'rm $(grep -rl OLDER src)',
      "git grep -l old -- '*.ts' ':!src/gen' | xargs rm",
      "git ls-files -z 'src/*.ts' lib | xargs -0 rm",
      "git ls-files | grep '\\.go$' | xargs git rm -q",
      'ls src/*.ts | xargs rm',
      'cd lib; ls | xargs rm',
      'echo src/a.ts lib/*.go | xargs -n1 rm',
      "printf '%s\\n' README.md | xargs rm",
    ];
    for (const command of commands) {
      const expected = foreseen(repo, command);
      expect(repo.run('bash', ['-c', command]).stderr, command).toBe('');
      const changed = repo.git('diff', '--name-only', 'HEAD').split('\n').filter(Boolean);
      expect(changed, command).not.toEqual([]);
      expect(expected, command).toEqual(changed);
      repo.git('reset', '-q', '--hard');
      repo.git('clean', '-qf', '-x', '*.orig');
    }
  });

  it('follow the globs and types of rg', () => {
    const repo = Repo.create(FILES);
    expect(foreseen(repo, "rg -l old -g '*.{ts,md}' -g '!gen' | xargs rm")).toEqual(['README.md', 'src/a.ts']);
    expect(foreseen(repo, "rg -l -t py '\\d' src | xargs rm")).toEqual(['src/c.py']);
  });

  it('are none where nothing matches, nothing is written, or the list is in doubt', () => {
    const repo = Repo.create(FILES);
    const commands = [
      "find src -name '*.rs' -delete",
      'find src -type d -empty -delete',
      'find src -mtime +7 -delete',
      'find src -name "$NAME" -delete',
      'find src -exec test -x {} \\; -delete',
      'find src -type f -exec cat {} +',
      'find src -type f -exec cp {} {}.bak \\;',
      'find src -type f | head -1 | xargs rm',
      'find src -type f | sed s/ts$/js/ | xargs rm',
      'find src -type f | xargs -a list rm',
      'find src -type f | xargs sed -n p',
      'find src -type f | xargs echo rm',
      'grep -rl absent src | xargs rm',
      'grep -rl "$WORD" src | xargs rm',
      'grep -rlv old src | xargs rm',
      'grep -r old src | xargs rm',
      'git ls-files --others | xargs rm',
      'ls src | xargs rm',
      'echo src | xargs -I{} find {} -name absent -delete',
      '(cd src; ls) | xargs rm',
      "grep -rlE '(' src | xargs rm",
    ];
    for (const command of commands) expect(foreseen(repo, command), command).toEqual([]);
  });

  it('are held to the scope, and recorded although the search no longer finds them', () => {
    const repo = governed({ 'auth/only.txt': 'token\n' });
    const session = working(repo, 'AUTH');
    expect(sh(repo, session, "find billing -name '*.txt' -delete").reason).toContain('billing/b.txt is outside');
    expect(existsSync(repo.path('billing/b.txt'))).toBe(true);
    expect(sh(repo, session, 'grep -rl token auth billing | xargs perl -pi -e s/token/key/').decision).toBeUndefined();
    expect(repo.events('tool.completed').at(-1)).toMatchObject({ changes: [{ path: 'auth/only.txt' }] });
  });
});

describe('formatters', () => {
  it('write the files that they are given, and their own kind of file in a folder', () => {
    const repo = Repo.create(FILES);
    const cases = {
      'prettier --write src README.md': 'README.md src/a.ts src/b.ts',
      'npx -y prettier@3 --tab-width 4 --config web/package.json -w "src/**/a.{ts,tsx}"': 'src/a.ts',
      'bunx @biomejs/biome check --write lib': 'lib/e.ts',
      'cd web && pnpm exec eslint -c package.json --fix g.ts': 'web/g.ts',
      'uv run --with ruff ruff format src': 'src/c.py',
      'ruff check --fix src/*.py': 'src/c.py',
      'python3 -m black -l 100 src/c.py': 'src/c.py',
      'gofmt -s -w lib': 'lib/f.go',
      'rustfmt --edition 2021 lib/f.go': 'lib/f.go',
      'clang-format -style=file -i lib/e.ts': 'lib/e.ts',
      "find lib -name '*.ts' | xargs npx prettier --write": 'lib/e.ts',
    };
    for (const [command, files] of Object.entries(cases))
      expect(foreseen(repo, command).join(' '), command).toBe(files);
  });

  it('write nothing in a check, and nothing known in a whole project', () => {
    const repo = Repo.create(FILES);
    const commands = [
      ...['prettier --check src', 'prettier src/a.ts', 'biome check src', 'eslint --fix-dry-run src', 'gofmt -l lib'],
      ...['ruff check src', 'ruff format --diff src', 'ruff check --fix --diff src', 'black --check src'],
      ...['rustfmt --check lib/f.go', 'clang-format -style=file lib/e.ts', 'clang-format -i --dry-run lib/e.ts'],
      ...['prettier --write .', `black ${repo.root}`, 'prettier --write "**/*.ts"', 'cd web && biome format --write .'],
      ...['git ls-files | xargs prettier --write', 'prettier --write src/gen/d.ts', 'black --exclude c.py src'],
      ...['pnpm --filter web exec prettier --write src', 'npm install black src', 'echo black src'],
    ];
    for (const command of commands) expect(foreseen(repo, command), command).toEqual([]);
  });

  it('are held to the scope, and a linter that fixes stays a check', () => {
    const repo = governed({ 'auth/a.ts': 'a\n', 'billing/b.ts': 'b\n' });
    const session = working(repo, 'AUTH');
    expect(session.shell('npx prettier --write auth billing').reason).toContain('billing/b.ts is outside');
    expect(session.shell('npx eslint --fix auth').decision).toBeUndefined();
    expect(repo.events('tool.requested').at(-1)).toMatchObject({ kind: 'check' });
    expect(repo.events('tool.completed').at(-1)).toMatchObject({ checks: [{ outcome: 'passed' }] });
  });

  it("are never stale, and make nobody's edit stale", () => {
    const repo = Repo.create(FILES);
    const [mine, theirs] = [working(repo, undefined, 'mine'), working(repo, undefined, 'theirs')];
    const format = (text: string) =>
      mine.shell('prettier --write src/a.ts', () => {
        repo.write('src/a.ts', text);
        return {};
      });
    for (const session of [mine, theirs]) session.read('src/a.ts');
    theirs.edit('src/a.ts', 'old', 'new');
    expect(format('call(new);\n').decision).toBeUndefined();
    expect(mine.edit('src/a.ts', 'call', 'run').reason).toContain('session theirs');
    expect(theirs.edit('src/a.ts', 'new', 'newer').decision).toBeUndefined();
    mine.read('src/a.ts');
    format('call( newer );\n');
    expect(mine.write('src/a.ts', 'mine\n').decision).toBeUndefined();
  });
});
