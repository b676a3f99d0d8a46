import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openEngine } from '../../src/features/index.js';
import { dialect } from '../../src/hosts/claude/adapter.js';
import { fingerprintOfCommit, listWorkTree } from '../../src/platform/fingerprint.js';
import { Repo, scratch } from '../support/repo.js';
import { RULES, ruled } from './support.js';

const TEST = 'bun run test';
const PASSED = ' 3 pass\n 0 fail\nRan 3 tests across 1 files. [5.00ms]\n';
const FILES = { 'a.txt': 'a\n', 'web/b.txt': 'b\n', '.gitignore': 'ignored/\n' };
const tested = (check: string | string[] = TEST) => [{ id: 'tested', run: 'git push', unless_passed: check }];

function given(check: string | string[] = TEST) {
  const { repo, session } = ruled(tested(check), FILES);
  /** Runs a line, while `during` stands in for what it does to the files. */
  const run = (line = TEST, during: () => unknown = () => {}, status = 0) =>
    session.shell(line, () => {
      during();
      return { status };
    });
  const mayPush = (line = 'git push') => session.shell(line, () => ({ status: 1 })).decision === undefined;
  return { repo, session, run, mayPush, sh: (line: string) => repo.run('sh', ['-c', line]) };
}

describe('a fingerprint', () => {
  it.each([
    ['odd names', `printf x > 'é "q"\\ z'; printf y > "$(printf 'new\\nline')"; printf z > "$(printf '\\377')"`],
    ['modes and links', 'chmod +x a.txt; ln -s nowhere link; rm web/b.txt; ln -s ../a.txt web/b.txt'],
    ['modes that git is told to ignore', 'git config core.fileMode false; echo 2 >> a.txt; touch n; chmod +x a.txt n'],
    ['converted line endings', `echo '* text=auto' > .gitattributes; printf 'a\\r\\nb\\r\\n' > a.txt`],
    ['a file and a folder swapped', 'rm -r a.txt web; mkdir a.txt; echo 1 > a.txt/x; echo 2 > web'],
    ['a half-staged change', 'echo 1 > a.txt; git add a.txt; echo 2 > a.txt; echo 3 > n; git add -N n'],
    ['a sparse checkout', 'git sparse-checkout set .orchestration; echo 1 > a.txt'],
    ['a nested repository', 'git init -q lib; cd lib; echo 1 > x; git add x; git commit -qm x'],
    [
      'a conflict',
      'git checkout -qb b; echo 1 > a.txt; git commit -qam 1; git checkout -q main; echo 2 > a.txt; git commit -qam 2; git merge b',
    ],
  ])('is that of the commit of the same files, with %s', (_, change) => {
    const repo = new Repo(scratch());
    for (const [file, text] of Object.entries(FILES)) repo.write(file, text);
    repo.git('init', '-qb', 'main');
    repo.commit();
    const clean = listWorkTree(repo.root)?.fingerprint;
    repo.run('sh', ['-c', change]);
    const stored = () => [readFileSync(repo.path('.git/index')), repo.git('count-objects')];
    const before = stored();
    const dirty = listWorkTree(repo.root)?.fingerprint;
    expect(stored()).toEqual(before);
    expect(dirty).not.toBe(clean);
    repo.commit();
    expect([fingerprintOfCommit(repo.root, 'HEAD'), listWorkTree(repo.root)?.fingerprint]).toEqual([dirty, dirty]);
    expect(dirty).toMatch(/^[0-9a-f]{32}$/);
  });

  it('follows each check into the ledger, with or without rules, unless it would hash an uncommitted secret', () => {
    const { repo, session } = ruled([]);
    session.shell('cd . && npm test -s');
    session.shell('ls');
    repo.write('.env', 'PIN=1234');
    session.shell('npm test');
    expect(repo.events('check.fingerprinted')).toMatchObject([
      { v: 2, command: 'npm test', outcome: 'passed', fingerprint: fingerprintOfCommit(repo.root, 'HEAD') },
    ]);
  });

  it('is given up past the size limit', () => {
    const { repo, sh } = given();
    sh('dd if=/dev/null of=big bs=1048576 seek=200');
    expect(listWorkTree(repo.root)).toBeUndefined();
  });
});

describe('unless_passed', () => {
  it('holds through a commit, a stash and a touch, and in every session and "rules test"', () => {
    const { repo, session, run, mayPush } = given();
    expect(session.shell('git push').reason).toContain(`Run "${TEST}" first`);
    expect(repo.orch('rules', 'test', 'git push').status).toBe(1);
    repo.write('a.txt', 'changed\n');
    repo.write('new.txt', 'new\n');
    run();
    for (const keep of [
      () => repo.git('add', 'a.txt', 'new.txt'),
      () => [repo.git('stash'), repo.git('stash', 'pop')],
      () => repo.commit(),
      () => utimesSync(repo.path('a.txt'), 1, 1),
      () => repo.write('ignored/x', 'x'),
      () => repo.write('.orchestration/note.md', 'x'),
    ]) {
      keep();
      expect(mayPush(), String(keep)).toBe(true);
    }
    expect(repo.session('other').shell('git push').decision).toBeUndefined();
    expect(repo.orch('rules', 'test', 'git push').status).toBe(0);
  });

  it('ends with any change, and returns when that is undone', () => {
    const { repo, session, run, mayPush, sh } = given();
    sh('git init -q lib; cd lib; echo 1 > x; git add x; git commit -qm x');
    repo.commit();
    run();
    for (const [change, undo] of [
      [() => repo.write('a.txt', 'b\n'), () => repo.write('a.txt', 'a\n')],
      [() => repo.quickSession('other').write('new.txt', ''), () => rmSync(repo.path('new.txt'))],
      [() => rmSync(repo.path('web/b.txt')), () => repo.write('web/b.txt', 'b\n')],
      [() => chmodSync(repo.path('a.txt'), 0o755), () => chmodSync(repo.path('a.txt'), 0o644)],
      [() => repo.write('lib/x', '2\n'), () => repo.write('lib/x', '1\n')],
      [() => sh('git update-index --assume-unchanged a.txt; echo b > a.txt'), () => repo.write('a.txt', 'a\n')],
    ]) {
      change();
      expect(session.shell('git push').reason, String(change)).toContain('They have changed since it passed.');
      undo();
      expect(mayPush(), String(undo)).toBe(true);
    }
  });

  it('is undone by a failure on the same files, and not by one on others or by a run with no outcome', () => {
    const { repo, session, run, mayPush } = given();
    run();
    repo.write('a.txt', 'broken\n');
    run(TEST, undefined, 1);
    repo.write('a.txt', 'a\n');
    run(TEST, undefined, 124);
    expect(mayPush()).toBe(true);
    repo.quickSession('other').shell(TEST, () => {
      repo.write('crash.dump', 'x');
      return { status: 1 };
    });
    rmSync(repo.path('crash.dump'));
    expect(session.shell('git push').reason).toContain('Its last run on them failed.');
  });

  it('counts only the whole check, at the root, seen to pass', () => {
    const { repo, session, run, mayPush } = given();
    const others = [`${TEST} one.test.ts`, `${TEST} --grep=x`, `${TEST} -t x`, `cd web && ${TEST}`, 'bun test'];
    for (const line of [...others, `ls | xargs ${TEST}`, `${TEST} &`, `${TEST} || true`, `${TEST} | tail`]) run(line);
    session.call('Bash', { command: TEST }, () => ({ backgroundTaskId: 'b1' }));
    session.call('Bash', { command: TEST }, () => new Error('Command timed out after 2m'));
    expect(session.shell('git push').reason).toContain('was not seen');
    for (const line of [`${TEST} 2>&1 | tail -9`, `CI=1 timeout 60 ${TEST} --coverage`, `cd web/.. && ${TEST}`]) {
      repo.write('a.txt', line);
      session.shell(line, () => ({ output: PASSED }));
      expect(mayPush(), line).toBe(true);
    }
  });

  it('knows other spellings, and asks for the flags and every check that the rule names', () => {
    const { session, run, mayPush } = given(['npm test', 'pytest --cov']);
    run('npm run test');
    run('pytest');
    expect(session.shell('git push').reason).toContain('Run "pytest --cov" first');
    run('uv run pytest -q --cov');
    expect(mayPush()).toBe(true);
  });

  it('lets a line through in which the shell enforces the rule', () => {
    const { mayPush } = given();
    const enforced = [
      'T && git push',
      'sed -i s/a/b/ a.txt && T && git add -A && git commit -m x && git push',
      'T > out.txt && (cd web; git push)',
      'set -e; T; git push',
      'T || exit 1\ngit push',
      'if T; then git push; fi',
      'set -o pipefail; T | tee out.txt && git push',
      "sh -c 'T && git push'",
    ];
    const open = [
      'T; git push',
      'T | tail && git push',
      'T || git push',
      'T & git push',
      '! T && git push',
      'true || T && git push',
      'T && echo ok; git push',
      'if T; then :; else git push; fi',
      'git push && T',
      'T one.test.ts && git push',
      '(cd web && T) && git push',
      'T && sed -i s/a/b/ a.txt && git push',
      'T && git pull && git push',
    ];
    expect([...open, ...enforced].filter((line) => mayPush(line.replace('T', TEST)))).toEqual(enforced);
  });

  it('denies a line that changes the files after a pass, and no other', () => {
    const { run, mayPush } = given();
    run();
    const harmless = ['git commit -am x', 'git checkout -b x', 'git checkout main', 'touch a.txt', 'rm -f gone'];
    harmless.push('echo x > ignored/x', 'echo x > /tmp/x', 'git fetch', 'npm run lint', 'git stash list');
    const changing = ['sed -i s/a/b/ a.txt', 'echo x > new', 'rm a.txt', 'git stash', 'git switch x', 'npm run format'];
    expect([...changing, ...harmless].filter((line) => mayPush(`${line} && git push`))).toEqual(harmless);
  });

  it('binds a pass to the files that the check met on its line', () => {
    const { repo, run, mayPush } = given();
    run(`echo 1 > a.txt && ${TEST}`, () => repo.write('a.txt', '1\n'));
    expect(mayPush()).toBe(true);
    repo.write('a.txt', '2\n');
    run(`${TEST} && ./bump.sh`, () => repo.write('a.txt', '3\n'));
    expect(mayPush()).toBe(false);
    run(`git stash && ${TEST} && git stash pop`);
    expect(mayPush()).toBe(false);
    repo.write('a.txt', '2\n');
    expect(mayPush()).toBe(true);
  });

  it("tells a check's own output from an edit made while it ran", () => {
    const { repo, run, mayPush } = given();
    run(TEST, () => repo.write('cover.out', 'x'));
    rmSync(repo.path('cover.out'));
    expect(mayPush()).toBe(true);
    expect(repo.events('check.fingerprinted')).toMatchObject([{ before: fingerprintOfCommit(repo.root, 'HEAD') }]);
    for (const round of ['1', '2']) {
      run(TEST, () => ['coverage/lcov.info', `report-${round}.xml`].map((file) => repo.write(file, round)));
      expect(mayPush()).toBe(true);
      repo.commit();
    }
    run(TEST, () => repo.write('web/new.ts', 'by the person'));
    expect(mayPush()).toBe(false);
    run(TEST, () => repo.quickSession('other').write('data.json', 'by an agent'));
    expect(mayPush()).toBe(false);
    run(TEST, () => repo.write('a.txt', 'stamp 1'));
    expect(mayPush()).toBe(false);
    run(TEST, () => repo.write('a.txt', 'stamp 2'));
    expect(mayPush()).toBe(true);
  });

  it.each([
    ['a script that is no known check', {}, './scripts/verify.sh', 'bash scripts/verify.sh', './scripts/verify.sh x'],
    ['only programs stored', { privacy: { commands: 'program' } }, TEST, TEST, 'bun run lint'],
    ['masked arguments', { privacy: { patterns: ['acme\\w+'] } }, 'pytest acme1', 'pytest acme1', 'pytest acme2'],
    ['checks switched off', { middleware: { checks: { enabled: false } } }, TEST, TEST, 'bun run lint'],
  ])('works with %s', (_, registry, named, same, other) => {
    const { repo, run, mayPush } = given(named);
    repo.configure(registry);
    run(other);
    expect(mayPush()).toBe(false);
    run(same);
    expect(mayPush()).toBe(true);
    expect(repo.events('check.fingerprinted').length).toBeGreaterThan(0);
    expect(repo.run('grep', ['-rl', 'acme[12]', '.git/orch/checks', '.orchestration/agent_trace']).stdout).toBe('');
  });

  it('goes by the output where a host gives no exit status, and records a repeated payload once', () => {
    const { repo, mayPush } = given();
    const end = (id: string, output: string) =>
      openEngine(repo.project).handle(dialect, {
        kind: 'post',
        session: 'quiet',
        cwd: repo.root,
        attended: false,
        call: { id, tool: 'shell', inputChars: 1, action: { kind: 'shell', command: TEST } },
        result: { status: 'ok', chars: output.length, output },
      });
    end('1', '');
    expect(mayPush()).toBe(false);
    end('2', PASSED);
    end('2', PASSED);
    expect(mayPush()).toBe(true);
    expect(repo.events('check.fingerprinted')).toHaveLength(1);
  });

  it('counts a pass in another work tree of the clone, and none that was pulled', () => {
    const { repo, run, mayPush } = given();
    const tree = `${scratch()}/tree`;
    repo.git('worktree', 'add', '-q', tree);
    repo.write('a.txt', 'changed\n');
    run(`cd ${tree} && ${TEST}`);
    expect([mayPush(), mayPush(`git -C ${tree} push`)]).toEqual([false, true]);
    run();
    repo.orch('replay');
    repo.commit();
    const clone = repo.clone();
    expect(clone.events('check.fingerprinted').at(-1)).toMatchObject({
      fingerprint: listWorkTree(clone.root)?.fingerprint,
    });
    expect(clone.quickSession('theirs').shell('git push').decision).toBe('deny');
  });

  it('lasts until an agent changes a file where there is no git', () => {
    const repo = new Repo(scratch());
    repo.write(RULES, JSON.stringify({ rules: tested() }));
    const session = repo.quickSession();
    expect(existsSync(repo.path('.git'))).toBe(false);
    expect(session.shell('git push').decision).toBe('deny');
    session.shell(TEST);
    expect(session.shell('git push').decision).toBeUndefined();
    session.write('a.txt', 'a');
    expect(session.shell('git push').decision).toBe('deny');
  });
});
