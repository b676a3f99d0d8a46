import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { frozenProject } from '../promises/support.js';
import { CLI, Repo } from '../support/repo.js';
import { commitAll, segmentsOf, TRACE } from './git-support.js';

const DAY_MS = 86_400_000;

/** Commits a session's segment for each of these ages. */
function work(repo: Repo, ...daysAgo: number[]) {
  const now = Date.now();
  onTestFinished(() => void vi.useRealTimers());
  for (const days of daysAgo) {
    vi.useFakeTimers({ toFake: ['Date'], now: now - days * DAY_MS });
    const session = repo.quickSession(`day-${days}`);
    session.write(`file-${days}.txt`, `written ${days} days ago\n`);
    session.search(`needle-${days}`);
    vi.useRealTimers();
    repo.commit();
  }
  return repo;
}

const isPack = (file: string) => file.endsWith('.gz');
const packsOf = (repo: Repo) => segmentsOf(repo).filter(isPack);
const stateOf = (repo: Repo) => ({ digest: repo.json('replay').digest, log: repo.orch('log', '--json').stdout });

describe('orch pack', () => {
  it('folds committed segments older than a week, and changes no answer', () => {
    const repo = work(Repo.create(), 70, 69, 20, 9, 1);
    repo.quickSession('open').search('uncommitted');
    const answers = () => [stateOf(repo), repo.json('blame', 'file-69.txt'), repo.json('stats'), repo.json('lessons')];
    const before = answers();
    expect(repo.json('pack')).toMatchObject({ segments: 4, events: 28, damaged: [] });
    expect(segmentsOf(repo).filter((file) => !isPack(file))).toHaveLength(2);
    expect(answers()).toEqual(before);
    expect(repo.json('verify').problems).toEqual([]);
    expect(repo.json('pack')).toMatchObject({ segments: 0, packs: [] });
    expect(repo.json('pack', '--before', 'now').segments).toBe(1);
    expect(answers()).toEqual(before);
  });

  it('stages its change, so that a commit -a loses nothing for others, whatever git ignores', () => {
    const repo = work(Repo.create({ '.gitignore': '*.gz\n' }), 20, 19);
    const before = stateOf(repo);
    repo.orch('pack');
    repo.git('commit', '-qam', 'Pack');
    const clone = repo.clone();
    expect(stateOf(clone)).toEqual(before);
    expect(clone.json('verify').problems).toEqual([]);
  });

  it('is not undone by rescue, in the clone that wrote the segments or on an older branch', () => {
    const repo = Repo.create();
    repo.git('branch', 'older');
    work(repo, 1, 0);
    const other = repo.clone();
    other.orch('pack', '--before', 'now');
    other.commit();
    repo.git('pull', '-q', other.root, 'main');
    for (const branch of ['older', 'main']) {
      repo.git('switch', '-q', branch);
      expect(repo.orch('replay').stderr).toBe('');
      expect(repo.git('status', '--porcelain')).toBe('');
    }
    expect(repo.events()).toHaveLength(14);
  });

  it.each([
    ['the same segments', '1w'],
    ['overlapping segments', '9d'],
  ])('merges cleanly when two clones pack %s', (_, before) => {
    const one = work(Repo.create(), 12, 11, 10, 8);
    const two = one.clone();
    const expected = stateOf(one);
    one.orch('pack');
    two.orch('pack', '--before', before);
    for (const repo of [one, two]) repo.commit(repo.root);
    one.git('pull', '-q', '--no-rebase', '--no-edit', two.root, 'main');
    expect(stateOf(one)).toEqual(expected);
    expect(one.json('verify').problems).toEqual([]);
    expect(one.orch('log', '--json', 'HEAD~..HEAD').stdout).toBe('');
  });

  it('leaves a git range with the events that its commits add', () => {
    const repo = work(Repo.create(), 11);
    repo.git('tag', 'base');
    work(repo, 10);
    const before = repo.orch('log', '--json', 'base..HEAD').stdout;
    expect(before).toContain('needle-10');
    repo.orch('pack');
    repo.commit();
    expect(repo.orch('log', '--json', 'base..HEAD').stdout).toBe(before);
    expect(repo.orch('log', '--json', 'HEAD~..HEAD').stdout).toBe('');
  });

  it('lets a packed session go on where it was', () => {
    const repo = work(Repo.create(), 10);
    repo.orch('pack');
    repo.commit();
    const clone = repo.clone();
    clone.quickSession('day-10').start('resume');
    expect(clone.events().map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  it('lets purge reach into packs, and name the commits that hold them', () => {
    const repo = work(Repo.create(), 11, 10);
    repo.orch('pack');
    repo.commit();
    expect(repo.orch('purge', '--match', 'needle-11').stdout).toContain(repo.git('rev-parse', '--short', 'HEAD'));
    const text = packsOf(repo)
      .map((file) => gunzipSync(readFileSync(repo.path(file))))
      .join('');
    expect([text.includes('needle-11'), text.includes('needle-10')]).toEqual([false, true]);
    repo.commit();
    expect(repo.clone().json('verify').problems).toEqual([]);
  });

  it.each(['renameSync', 'rmSync'])('loses nothing when it is killed at its first %s, and can be run again', (call) => {
    const repo = work(Repo.create(), 70, 11, 10);
    const before = stateOf(repo);
    const kill = `const fs = require('fs'), real = fs.${call};
      fs.${call} = (path, ...rest) => { real(path, ...rest); if (path.includes('agent_trace')) process.kill(process.pid, 'SIGKILL'); };`;
    repo.write('../kill.cjs', kill);
    expect(repo.run(process.execPath, ['-r', '../kill.cjs', CLI, 'pack']).signal).toBe('SIGKILL');
    expect(stateOf(repo)).toEqual(before);
    repo.orch('pack');
    repo.commit();
    expect(segmentsOf(repo)).toEqual(packsOf(repo));
    expect(stateOf(repo.clone())).toEqual(before);
  });

  it('removes nothing while git is at work', () => {
    const repo = work(Repo.create(), 10);
    const before = segmentsOf(repo);
    repo.write('.git/index.lock', '');
    expect(repo.orch('pack')).toMatchObject({ status: 2, stderr: expect.stringContaining('no segment was removed') });
    expect(segmentsOf(repo)).toEqual(expect.arrayContaining(before));
  });

  it('leaves a damaged segment where it is', () => {
    const repo = work(Repo.create(), 11, 10);
    const [file] = segmentsOf(repo);
    repo.write(file, repo.read(file).replace('needle', 'noodle'));
    expect(repo.json('pack')).toMatchObject({ segments: 1, damaged: [file.slice(TRACE.length + 1)] });
  });

  it("packs release 1's ledger with the same events, and keeps its decisions as files", () => {
    const repo = frozenProject();
    commitAll(repo);
    const [before, decisions] = [stateOf(repo), readdirSync(repo.path(`${TRACE}/decisions`))];
    expect(repo.json('pack', '--before', '2100-01-01').packs).toHaveLength(1);
    repo.commit();
    expect(stateOf(repo)).toEqual(before);
    expect(readdirSync(repo.path(`${TRACE}/decisions`))).toEqual(decisions);
    expect(repo.json('verify')).toMatchObject({ events: 184, problems: [] });
  });
});

describe('orch verify, on a pack', () => {
  it.each([
    ['altered', (bytes: Buffer) => gzipSync(gunzipSync(bytes).toString().replace('needle', 'noodle'))],
    ['garbled', (bytes: Buffer) => bytes.subarray(0, -20)],
    ['garbled', () => gzipSync(Buffer.alloc(33 << 20, '\n'))],
  ])('finds one that is %s, and restores it', (kind, damage) => {
    const repo = work(Repo.create(), 10);
    repo.orch('pack');
    repo.commit();
    const [file] = packsOf(repo);
    repo.write(file, damage(readFileSync(repo.path(file))));
    expect(repo.json('verify').problems[0]).toMatchObject({ kind, file });
    expect(repo.json('verify', '--fix')).toMatchObject({ problems: [], restored: [{ file, from: 'git' }] });
  });
});

it('has doctor say when packing is due', () => {
  const repo = work(Repo.create(), 10);
  const advice = () => repo.json('doctor').findings.filter(({ fix }) => fix?.includes('orch pack'));
  expect(advice()).toEqual([]);
  const [file] = segmentsOf(repo);
  for (let n = 100; n < 300; n++) repo.write(file.replace(/...\.jsonl$/, `${n}.jsonl`), repo.read(file));
  repo.commit();
  expect(advice()).toHaveLength(1);
  repo.orch('pack');
  expect(advice()).toEqual([]);
});
