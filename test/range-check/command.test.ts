import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { installHook } from '../git/support.js';
import { Repo, scratch } from '../support/repo.js';
import { Branch, FILES, follow, kindsOf } from './support.js';

const CAVEAT = 'no substitute for running the tests in CI';
const DOC = readFileSync(new URL('../../docs/ci.md', import.meta.url), 'utf8');
const blockOf = (language: string) => new RegExp(`\`\`\`${language}\\n([^\`]+)`).exec(DOC)?.[1] ?? '';

/** A failure in the branch's first commit, so that a range of only the last one would miss it. */
function failing() {
  const { repo } = Branch.of().edit().fail().commit();
  repo.commit('Nothing');
  return repo;
}

function shallow(origin: Repo, ...options: string[]) {
  const copy = new Repo(join(scratch(), 'shallow'));
  copy.git('clone', '-q', ...options, `file://${origin.root}`, '.');
  return copy;
}

function inActions(repo: Repo, event: object, variables = {}) {
  const path = join(scratch(), 'event.json');
  new Repo(join(path, '..')).write('event.json', JSON.stringify(event));
  Object.assign(repo.env, { GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH: path, ...variables });
  return repo;
}

/** As actions/checkout leaves a pull request: on a merge of it into a base that has moved on. */
function pullRequest(origin: Repo, ...options: string[]) {
  const head = origin.git('rev-parse', 'topic');
  origin.run('sh', ['-ec', 'git switch -q main; echo x > x.txt; git add x.txt; git commit -qm x']);
  origin.run('sh', ['-ec', 'git switch -qc trial; git merge -q --no-ff topic; git switch -q main']);
  const clone = shallow(origin, '-b', 'trial', ...options);
  clone.git('switch', '-q', '--detach');
  return inActions(clone, { pull_request: { head: { sha: head } } }, { GITHUB_BASE_REF: 'main' });
}

describe('orch check', () => {
  it('exits 1 in a fresh clone, says what it went by and what it is not, and writes nothing', () => {
    const clone = failing().clone();
    const { status, stdout } = clone.orch('check');
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^finding check-failed: "npm test" last failed\.\n {2}Fix: .+\nChecked origin\/main\.\.HEAD /,
    );
    expect(stdout).toContain(CAVEAT);
    expect(clone.orch('check', '--help').stdout.replace(/\s+/g, ' ')).toContain(CAVEAT);
    expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
  });

  it('fails only on the chosen kinds, and shows the rest as warnings', () => {
    const repo = failing();
    expect(repo.json('check', '--fail-on', 'ledger, Scope')).toMatchObject({
      ok: true,
      findings: [],
      warnings: [{ kind: 'check-failed' }],
    });
    expect(repo.orch('check', '--fail-on', 'ledger').status).toBe(0);
    expect(repo.orch('check', '--fail-on', 'check-failed', '--fail-on', 'rule').status).toBe(1);
  });

  it('exits 2 on bad usage', () => {
    const repo = failing();
    for (const args of [
      ['--fail-on', 'scope,tests'],
      ['--fail-on', ''],
      ['nope..HEAD'],
      ['a..b..c'],
      [''],
      ['--tip', 'x'],
    ])
      expect(repo.orch('check', ...args), args.join(' ')).toMatchObject({ status: 2, stdout: '' });
  });
});

describe('with no range', () => {
  const verdict = (repo: Repo) => {
    const { range, findings } = repo.json('check');
    return [range.name.replace(/ \(.*\)/, ''), ...kindsOf(findings)];
  };

  it('takes the branch against the default one, with the work tree if that has changed', () => {
    const branch = Branch.of().edit().pass().commit();
    expect(verdict(branch.repo)).toEqual(['main..HEAD']);
    expect(verdict(branch.edit().repo)).toEqual(['main..HEAD and the work tree', 'check-stale']);
    expect(branch.repo.json('check', '--tip', 'HEAD').ok).toBe(true);
  });

  it('on the default branch takes what is not pushed, else the last commit, and with no remote all', () => {
    const { repo } = new Branch(Repo.create(FILES)).edit().fail().commit();
    expect(verdict(repo.clone())).toEqual(['the last commit, since origin/main has them all', 'check-failed']);
    repo.commit();
    expect(verdict(repo)).toEqual(['all commits since orch was set up', 'check-failed']);
    const clone = repo.clone();
    clone.write('src/b.ts', 'by a person\n');
    clone.commit();
    expect(verdict(clone)).toEqual(['origin/main..HEAD']);
  });

  it.each([
    ['git init -q', 'init', 'the work tree, which has no commit yet'],
    ['true', 'init', 'the work tree, which has no git'],
    ['git init -q; git commit -qm a --allow-empty', 'init --local', 'all commits and the work tree'],
  ])('after "%s" and "%s" takes %s', (setup, init, name) => {
    const repo = new Repo(join(scratch(), 'project'));
    repo.run('sh', ['-ec', setup]);
    repo.orch(...init.split(' '));
    const branch = new Branch(repo).edit();
    expect(verdict(repo)).toEqual([name, 'check-stale']);
    expect(verdict(branch.pass().repo)).toEqual([name]);
  });

  it('works in a project below the top of its repository', () => {
    const top = new Repo(join(scratch(), 'top'));
    top.git('init', '-q', '-b', 'main');
    const repo = new Repo(top.path('web'));
    repo.orch('init');
    repo.write('.orchestration/rules.yaml', 'rules: [{ id: r, edit: src, mode: warn }]');
    repo.commit();
    repo.git('switch', '-qc', 'topic');
    new Branch(repo).edit().pass().commit();
    expect(verdict(repo)).toEqual(['main..HEAD', 'rule']);
    expect(inActions(repo, {}).orch('check').stdout).toMatch(
      /^::error file=web\/src\/a\.ts,title=orch check \(rule\)::/,
    );
  });
});

describe('as a git hook', () => {
  it('refuses a commit until a check has passed, and lets the record of a late one in', () => {
    const branch = Branch.of().edit();
    const { repo } = branch;
    installHook(repo, 'pre-commit', 'orch check');
    expect(() => repo.commit()).toThrow('check-stale');
    branch.sh('git add -A && git commit -qm work --no-verify').pass();
    follow(repo, repo.json('check').findings[0].fix);
    expect(repo.orch('check').status).toBe(0);
  });

  it('works in a linked work tree of a project in a subfolder, where git sets GIT_DIR', () => {
    const top = new Repo(join(scratch(), 'top'));
    top.git('init', '-q', '-b', 'main');
    new Repo(top.path('web')).orch('init');
    top.commit();
    top.git('worktree', 'add', '-q', '../linked');
    installHook(top, 'pre-commit', 'cd web && orch check');
    const branch = new Branch(new Repo(top.path('../linked/web'))).edit();
    expect(() => branch.commit()).toThrow('An agent changed src/a.ts');
    expect(branch.pass().commit().repo.json('check')).toMatchObject({ ok: true, warnings: [] });
  });

  it("refuses the push of a branch that is not checked out, with the manual's script", () => {
    const repo = failing();
    repo.git('switch', '-q', 'main');
    repo.git('remote', 'add', 'origin', repo.clone('--bare', '--single-branch').root);
    repo.git('fetch', '-q');
    installHook(repo, 'pre-push', blockOf('sh'));
    expect(() => repo.git('push', 'origin', 'topic')).toThrow('check-failed');
    repo.git('push', 'origin', 'main:other');
    repo.git('push', 'origin', ':other');
  });
});

describe('in a shallow clone', () => {
  const refused = { status: 2, stderr: expect.stringContaining('fetch-depth: 0') };

  it('says what to do when a name is missing, and that works', () => {
    const clone = shallow(failing(), '--depth', '1');
    expect(clone.orch('check')).toMatchObject(refused);
    const typed = clone.orch('check', 'origin/main..HEAD');
    expect(typed).toMatchObject(refused);
    follow(clone, typed.stderr);
    expect(kindsOf(clone.json('check', 'origin/main..HEAD').findings)).toEqual(['check-failed']);
  });

  it('refuses a range that is cut though both ends are there, and takes one that is whole', () => {
    const origin = failing();
    expect(shallow(origin, '--depth', '1', '--no-single-branch').orch('check', 'origin/main..HEAD')).toMatchObject(
      refused,
    );
    expect(shallow(origin, '--depth', '3', '--no-single-branch').orch('check', 'origin/main..HEAD').status).toBe(1);
    expect(pullRequest(origin, '--depth', '2').orch('check')).toMatchObject(refused);
  });
});

describe('under GitHub Actions', () => {
  it("judges a pull request's own head, and not the trial merge", () => {
    const clone = pullRequest(Branch.of().edit().pass().commit().repo);
    expect(clone.json('check')).toMatchObject({ ok: true, calls: 3, range: { name: expect.stringContaining('pull') } });
    expect(clone.json('check', 'origin/main..HEAD')).toMatchObject({ ok: true, calls: 3 });
    clone.env.GITHUB_EVENT_PATH = undefined;
    expect(clone.json('check')).toMatchObject({ ok: true, calls: 3 });
  });

  it('judges a push to the default branch by its commits, and one to another branch whole', () => {
    const origin = failing();
    const push = (ref: string) => ({
      ref,
      before: origin.git('rev-parse', 'HEAD^'),
      repository: { default_branch: 'main' },
    });
    expect(inActions(origin.clone(), push('refs/heads/main')).json('check').ok).toBe(true);
    expect(inActions(origin.clone(), push('refs/heads/topic')).json('check').ok).toBe(false);
  });

  it("annotates, and lets no stranger's text issue a command or an escape", () => {
    const file = 'src/a,b:c%0A\n::add-mask::x ##[error]\u001b[2J.ts';
    const rule = { id: 'r', edit: 'src', mode: 'warn', say: '100% ##[stop-commands]x' };
    const { repo } = Branch.of({ '.orchestration/rules.yaml': JSON.stringify({ rules: [rule] }) })
      .edit(file)
      .commit();
    inActions(repo, {});
    const lines = repo.orch('check', '--fail-on', 'rule').stdout.trim().split('\n');
    expect(lines.map((line) => line.split(' ')[0])).toEqual(['::error', '::warning', 'Checked', 'This']);
    expect(lines[0]).toMatch(/^::error file=src\/a%2Cb%3Ac%250A[^:,]+,title=orch check \(rule\)::.*100%25/);
    const json = repo.orch('check', '--json');
    expect(JSON.parse(json.stdout).findings[0].message).toContain('##[stop-commands]');
    expect(json.stderr).toMatch(/^::error /);
    repo.write('.orchestration/rules.yaml', 'rules: [{ id: r, run: x, "##[error]\\n::error::x": 1 }]');
    const broken = repo.orch('check');
    expect([broken.status, broken.stderr.trim().split('\n').length]).toEqual([2, 1]);
    for (const text of [lines.join(), json.stdout, json.stderr, broken.stderr])
      expect(['##[', '\u001b'].filter((mark) => text.includes(mark))).toEqual([]);
  });

  it('has a workflow in the manual that actionlint passes', ({ skip }) => {
    const repo = new Repo(scratch());
    if (repo.run('actionlint', ['-version']).status !== 0) skip();
    const workflow = blockOf('yaml');
    expect(repo.run('actionlint', ['-'], workflow)).toMatchObject({ status: 0, stdout: '' });
    expect(repo.run('actionlint', ['-'], workflow.replace('fetch-depth', 'depth')).status).toBe(1);
  });
});
