/** A git that will not work in the repository at all. */
import { existsSync, readdirSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { keptDir, listKept } from '../../src/store/segments/segments.js';
import { Agent } from '../store/git-support.js';
import { Repo, scratch } from '../support/repo.js';
import { repository, save, sh } from './support.js';

/** The same folder, for processes whose git takes it for someone else's. Only root could really change its owner. */
function asStranger(repo: Repo) {
  const stranger = new Repo(repo.root, repo.home);
  stranger.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
  return stranger;
}

const afterRunning = (script: string) => (repo: Repo) => {
  sh(repo, script);
  return repo;
};

const OBSTACLES: [string, (repo: Repo) => Repo, RegExp][] = [
  ['another owner', asStranger, /dubious ownership.*git config --global --add safe\.directory \//s],
  [
    'no git on the PATH',
    (repo) => Object.assign(repo, { env: { ...repo.env, PATH: scratch() } }),
    /git is not on the PATH.*Install git/s,
  ],
  [
    'an unknown extension',
    afterRunning('git config core.repositoryFormatVersion 1 && git config extensions.future yes'),
    /unknown repository extension found: future.*newer git/s,
  ],
  [
    'a broken config',
    afterRunning("echo '[oops' >> .git/config"),
    /bad config line \d+ in file \.git\/config.*Correct/s,
  ],
];

describe.each(OBSTACLES)('with %s', (_, obstruct, told) => {
  it('each session is told once, goes on and is recorded', () => {
    const repo = obstruct(repository());
    for (const id of ['one', 'two']) {
      const session = repo.session(id);
      const replies = [session.start(), session.write(`${id}.txt`, 'text\n'), session.stop()];
      expect(replies.flatMap(({ notice }) => notice || [])).toEqual([expect.stringMatching(told)]);
      expect(repo.read(`${id}.txt`)).toBe('text\n');
    }
    expect(repo.events('tool.completed')).toHaveLength(2);
  });

  it('doctor, status and a command that needs git give the cause and the fix', () => {
    const repo = obstruct(repository());
    expect(repo.orch('doctor')).toMatchObject({ status: 1, stdout: expect.stringMatching(told), stderr: '' });
    expect(repo.orch('status')).toMatchObject({ status: 0, stderr: expect.stringMatching(told) });
    expect(repo.orch('verify')).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(told) });
  });
});

it('a damaged index is not taken for an empty one', () => {
  const repo = afterRunning('echo oops > .git/index')(repository());
  expect(repo.orch('verify')).toMatchObject({ status: 2, stderr: expect.stringMatching(/index file.*git status/) });
});

describe('while git refuses the repository', () => {
  it('every command that needs git exits 2 and changes nothing', () => {
    const repo = repository();
    const commands = ['init', 'init --local', 'uninstall', 'check', 'pack', 'purge --match text', 'blame a'];
    for (const command of [...commands, 'log HEAD~..HEAD', 'export main', 'intent add T-1 Name --scope a']) {
      const { status, stderr } = asStranger(repo).orch(...command.split(' '));
      expect([command, status, stderr]).toEqual([command, 2, expect.stringContaining('safe.directory')]);
    }
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it('init makes nothing, and works after the fix that it gives', () => {
    const repo = new Repo(join(scratch(), "Ada's project"));
    repo.git('init', '-q');
    const stranger = asStranger(repo);
    const [, fix = ''] = stranger.orch('init').stderr.split('run: ');
    expect(readdirSync(repo.root)).toEqual(['.git']);
    sh(stranger, fix);
    expect(stranger.orch('init')).toMatchObject({ status: 0, stderr: '' });
  });

  it("another branch's segments are not taken for lost, and none expires", () => {
    const repo = repository();
    new Agent(repo, 'session-1', { quick: true }).run('git switch -qc topic', save('b'), 'git switch -q main');
    const kept = listKept(repo.project).filter((name) => !name.startsWith('waiting'));
    expect(kept).not.toEqual([]);
    const replay = () => asStranger(repo).orch('replay');
    const lost = () => kept.filter((name) => !listKept(repo.project).includes(name));
    expect(replay()).toMatchObject({ status: 0, stderr: expect.stringMatching(/^orch: git refuses[^\n]*\n$/) });
    expect(lost()).toEqual([]);
    for (const name of kept) utimesSync(join(keptDir(repo.project), name), 1, 1);
    replay();
    expect(lost()).toEqual([]);
  });

  it('nothing that someone else commits meanwhile is changed, and their commits get every event', () => {
    const repo = repository();
    const session = asStranger(repo).session();
    for (const file of ['b', 'c', 'd']) {
      session.shell('git add -A');
      expect(repo.git('diff', '--name-only')).toBe('');
      sh(repo, save(file));
    }
    expect(repo.clone().events('tool.completed')).toHaveLength(3);
    expect(repo.json('verify').problems).toEqual([]);
  });

  it('a hook leaves tracked lessons alone', () => {
    const repo = repository();
    repo.orch('init', '--track-lessons');
    repo.orch('lessons', 'add', 'Use tabs.');
    repo.git('add', '-A');
    repo.write('.orchestration/lessons/notes.md', 'Ask first.\n');
    asStranger(repo).session().stop();
    expect(repo.git('diff', '--name-only', '--', '.orchestration/lessons/CLAUDE.md')).toBe('');
    expect(asStranger(repo).orch('replay', '--check').status).toBe(2);
  });

  it('a committed link in place of the folder is not followed', () => {
    const repo = repository();
    const elsewhere = join(scratch(), 'elsewhere');
    renameSync(repo.path('.orchestration'), elsewhere);
    symlinkSync(elsewhere, repo.path('.orchestration'));
    repo.commit();
    const before = readdirSync(elsewhere, { recursive: true });
    asStranger(repo).session().start();
    expect(readdirSync(elsewhere, { recursive: true })).toEqual(before);
  });

  it('orch can still be switched off', () => {
    const stranger = asStranger(repository());
    expect(stranger.orch('disable').status).toBe(0);
    expect(stranger.session().start().notice).toBeFalsy();
    expect(existsSync(keptDir(stranger.project))).toBe(false);
  });
});
