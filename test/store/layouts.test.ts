import { existsSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { keptDir, listKept } from '../../src/store/segments/segments.js';
import { Repo, scratch } from '../support/repo.js';
import { Agent, segmentsOf, TRACE } from './git-support.js';

const COMMIT = 'git add -A && git commit -qm work';
const OTHER_DISK = '/dev/shm';
const hasOtherDisk = existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev;

/** Commits, stashes and destroys, then expects every event back once and a ledger that verifies. */
function expectToSurviveGit(repo: Repo) {
  const agent = new Agent(repo, 'survivor').run(COMMIT, 'git diff --quiet HEAD').prompt().run('git stash -u');
  expect(agent.stop()).toBe('');
  agent.run('git stash pop', COMMIT, 'ls', 'git reset --hard HEAD~ && git clean -fd');
  expect(agent.stop()).toContain('put back');
  expect(agent.failed).toEqual([]);
  expect(agent.missingFrom()).toEqual([]);
  expect(repo.json('verify').problems).toEqual([]);
}

function worktreeOf(repo: Repo) {
  const tree = new Repo(join(scratch(), 'tree'));
  repo.git('worktree', 'add', '-q', tree.root);
  return tree;
}

function submodule() {
  const outer = Repo.create();
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', Repo.create().root, 'inner');
  return { outer, inner: new Repo(outer.path('inner')) };
}

describe('the ledger survives git', () => {
  it('in a worktree', () => expectToSurviveGit(worktreeOf(Repo.create())));

  it('in a path with spaces and accents', () => expectToSurviveGit(Repo.create({}, 'mon projet été')));

  it('in a submodule, and stays out of the project around it', () => {
    const { outer, inner } = submodule();
    expectToSurviveGit(inner);
    expect(outer.events()).toEqual([]);
  });

  it('in a subfolder of a monorepo, and stays out of its sibling', () => {
    const top = new Repo(scratch());
    top.git('init', '-q');
    const [app, sibling] = ['apps/café [1]', 'apps/api'].map((dir) => new Repo(top.path(dir))) as [Repo, Repo];
    for (const repo of [app, sibling]) repo.orch('init');
    top.commit();
    expectToSurviveGit(app);
    sibling.orch('replay');
    expect(sibling.events()).toEqual([]);
    app.commit();
    const [file = ''] = segmentsOf(app);
    app.write(file, '');
    expect(app.json('verify').problems).toContainEqual(expect.objectContaining({ kind: 'rewritten', file }));
  });

  it.skipIf(!hasOtherDisk)('where hard links fail, because the git directory is on another disk', () => {
    const gitDir = mkdtempSync(join(OTHER_DISK, 'orch-test-'));
    onTestFinished(() => rmSync(gitDir, { recursive: true }));
    const repo = new Repo(scratch());
    repo.git('init', '-q', '--separate-git-dir', gitDir);
    repo.orch('init');
    repo.commit();
    expectToSurviveGit(repo);
    expect(new Set(segmentsOf(repo).map((file) => statSync(repo.path(file)).nlink))).toEqual(new Set([1]));
  });
});

describe('without git', () => {
  function plainFolder() {
    const repo = new Repo(scratch());
    repo.orch('init');
    return new Agent(repo).run('ls');
  }

  it('records, rescues and verifies', () => {
    const agent = plainFolder().run(`rm -r ${TRACE}`);
    expect(agent.stop()).toContain('put back');
    expect(agent.missingFrom()).toEqual([]);
    expect(agent.repo.json('verify').problems).toEqual([]);
  });

  it('protects the earlier events after git init, and commits nothing local', () => {
    const agent = plainFolder().run('git init -q', 'git add -A');
    expect(agent.repo.git('ls-files')).not.toContain('.local/');
    agent
      .run('git reset -q && git add .orchestration/.git* .orchestration/*.json && git commit -qm x', 'git clean -fd')
      .stop();
    expect(agent.missingFrom()).toEqual([]);
    expectToSurviveGit(agent.repo);
  });
});

describe('rescue', () => {
  it.each([
    ['a clone', () => Repo.create()],
    ['a submodule', () => submodule().inner],
  ])('leaves the uncommitted events of each work tree of %s where they are', (_, create) => {
    const main = new Agent(create(), 'main').run('ls');
    const guest = new Agent(worktreeOf(main.repo), 'guest').run('ls');
    expect([main.stop(), guest.stop()]).toEqual(['', '']);
    expect(guest.missingFrom(main.repo)).toEqual(guest.sent);
  });

  it('brings in the events of a worktree whose folder was deleted', () => {
    const repo = Repo.create();
    const guest = new Agent(worktreeOf(repo)).run('ls');
    rmSync(guest.repo.root, { recursive: true });
    repo.orch('replay');
    expect(guest.missingFrom(repo)).toEqual([]);
  });

  it('says once how many events it put back, and how to switch it off', () => {
    const agent = new Agent(Repo.create()).run('ls');
    const { length } = agent.repo.events();
    agent.repo.git('clean', '-fd');
    expect(agent.stop()).toMatch(new RegExp(`put back ${length} ledger events.*"ledger.rescue": false`));
    expect(agent.stop()).toBe('');
  });

  it('puts nothing back while it is switched off, and everything once it is on again', () => {
    const repo = Repo.create();
    repo.configure({ ledger: { rescue: false } });
    const agent = new Agent(repo).run('ls');
    repo.git('clean', '-fd');
    expect(agent.stop()).toBe('');
    expect(agent.missingFrom()).toEqual(agent.sent);
    repo.configure({});
    expect(repo.orch('replay').stderr).toContain('put back');
    expect(agent.missingFrom()).toEqual([]);
  });

  it('leaves alone a segment that a branch holds under both its old and its rescued name', () => {
    const repo = Repo.create();
    repo.git('switch', '-qc', 'topic');
    for (let round = 0; round < 8; round++) {
      repo.quickSession(`s${round}`).shell('ls');
      repo.commit();
    }
    const old = repo.git('rev-parse', 'HEAD');
    repo.git('reset', '--hard', 'main');
    expect(repo.orch('replay').stderr).toContain('put back');
    repo.commit();
    repo.git('merge', old);
    repo.git('switch', 'main');
    expect(repo.orch('replay').stderr).toBe('');
  });

  it.each([
    [29, true],
    [31, false],
  ])('after %i days, has a segment to put back: %s; a preference always', (days, kept) => {
    const { repo } = new Agent(Repo.create()).run('ls');
    repo.orch('prefs', 'set', 'exploration', 'always');
    const dir = keptDir(repo.project);
    const then = new Date(Date.now() - days * 86_400_000);
    for (const name of listKept(repo.project)) utimesSync(join(dir, name), then, then);
    repo.orch('replay');
    expect(repo.events('tool.requested')).toHaveLength(1);
    expect(listKept(repo.project)).toHaveLength(kept ? 2 : 1);
    repo.git('clean', '-fd');
    expect(repo.json('replay').preferences).toEqual({ exploration: 'always' });
    expect(repo.events('tool.requested')).toHaveLength(kept ? 1 : 0);
  });

  it('keeps a preference across a branch switch, and a later change wins once the branches merge', () => {
    const repo = Repo.create();
    repo.git('switch', '-qc', 'topic');
    repo.orch('prefs', 'set', 'exploration', 'always');
    repo.commit();
    repo.git('switch', 'main');
    expect(repo.orch('prefs').stdout).toMatch(/exploration\s+always/);
    expect(repo.json('replay').preferences).toEqual({ exploration: 'always' });
    repo.orch('prefs', 'set', 'exploration', 'never');
    repo.commit();
    repo.git('merge', 'topic');
    expect(repo.clone().json('replay')).toMatchObject({ events: 2, preferences: { exploration: 'never' } });
  });
});
