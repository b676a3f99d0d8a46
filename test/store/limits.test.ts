import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_PAYLOAD_BYTES } from '../../src/hosts/run-hook.js';
import { hookInSmallHeap, LARGE_PAYLOADS } from '../stress/large-payloads.js';
import { callIds, deliver, expectSound, payload } from '../support/faults.js';
import { HOOK, Repo } from '../support/repo.js';

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

/** Runs a script in which `hook ID` delivers a call and prints one line: the exit status, then any output. */
function script(repo: Repo, shell: string[], body: string) {
  Object.assign(repo.env, { NODE: process.execPath, HOOK, PAYLOAD: payload('%s') });
  const hook =
    'hook() { out=$(printf "$PAYLOAD" "$1" | "$NODE" "$HOOK" claude 2>&1) && echo "0$out" || echo "$?$out"; }';
  const { status, stdout, stderr } = repo.run(shell[0], [...shell.slice(1), '-ec', `${hook}\n${body}`]);
  expect(status, stderr).toBe(0);
  return stdout.trimEnd().split('\n');
}

const inPrivateMounts = (repo: Repo, body: string) => script(repo, ['unshare', '-rm', 'sh'], body);

/** Every hook exited 0, and one alone spoke: to the person, with no permission decision. */
function expectToldOnce(lines: string[], cause: string) {
  expect(lines.filter((line) => line !== '0').map((line) => [line[0], JSON.parse(line.slice(1))])).toEqual([
    ['0', { systemMessage: expect.stringContaining(cause) }],
  ]);
}

describe('a failing disk', () => {
  it.runIf(canMount)('lets the agent go on when full, says so once, and records again when there is room', () => {
    const repo = Repo.create();
    const lines = inPrivateMounts(
      repo,
      `root=$PWD; mkdir ../small; mount -t tmpfs -o size=2m none ../small; cp -a . ../small/project; cd ../small/project
       hook before
       cat /dev/zero > ../filler 2>/dev/null || true
       for n in $(seq 20); do hook full-$n; done
       rm ../filler
       hook after
       cp -a .orchestration "$root"; cp -a .git/orch "$root/.git"`,
    );
    expectToldOnce(lines, 'ENOSPC');
    expect(callIds(repo)).toEqual(expect.arrayContaining(['before', 'after']));
    expect(callIds(repo)).not.toContain('full-20');
    expectSound(repo);
  });

  it('survives a write that a file-size limit cuts short', () => {
    const repo = Repo.create();
    // With no branch to record, the first call's events stay below the limit.
    repo.git('checkout', '-q', '--detach');
    const lines = script(repo, ['sh'], 'hook before; (ulimit -f 1; hook cut); hook after');
    expectToldOnce(lines, 'only part');
    expect(callIds(repo)).toEqual(['before', 'after']);
    expectSound(repo);
  });

  it.runIf(canMount).each(['.', '.orchestration', '.git'])('lets the agent go on while %s is read-only', (folder) => {
    const repo = Repo.create();
    const lines = inPrivateMounts(
      repo,
      `root=$PWD; hook before
       mount --bind "$root/${folder}" "$root/${folder}"; mount -o remount,bind,ro "$root/${folder}"; cd "$root"
       hook refused-1; hook refused-2; hook refused-3
       mount -o remount,bind,rw "$root/${folder}"
       hook after`,
    );
    expectToldOnce(lines, 'EROFS');
    expect(callIds(repo)).toEqual(['before', 'after']);
    expectSound(repo);
  });
});

describe('corrupt local state', () => {
  it.each([
    ['garbage', Buffer.from('\0\xff{"seq": 9 \n12 [', 'latin1')],
    ['nothing', ''],
  ])('is rebuilt unnoticed when any file, or all of them, holds %s', (_, content) => {
    const repo = Repo.create();
    repo.orch('prefs', 'set', 'exploration', 'never');
    const session = repo.quickSession();
    session.start();
    session.shell('npm test');
    session.stop();
    expect(deliver(repo, 'not JSON')).toContain('not recorded');
    const { local } = repo.project;
    // Kept segments are the ledger's own files under a second name, and no cache.
    const files = readdirSync(local, { recursive: true, encoding: 'utf8' }).filter(
      (name) => !name.startsWith('kept') && statSync(join(local, name)).isFile(),
    );
    expect(files).toEqual(
      expect.arrayContaining([
        'head',
        'faults.jsonl',
        'cache/hook_registry.json',
        'last-good/hook_registry.json',
        'summaries/lessons',
      ]),
    );

    for (const [index, damaged] of [...files.map((file) => [file]), files].entries()) {
      for (const file of damaged) writeFileSync(join(local, file), content);
      expect(repo.hook(payload(`call-${index}`)), String(damaged)).toMatchObject({ status: 0, stdout: '', stderr: '' });
      expect(session.stop().notice, String(damaged)).toBe('');
      expect(callIds(repo).at(-1)).toBe(`call-${index}`);
      expectSound(repo, session.id, String(damaged));
    }
    expect(repo.json('replay').preferences).toEqual({ exploration: 'never' });
  });
});

describe('under a 256 MB heap', () => {
  it.each(Object.entries(LARGE_PAYLOADS))('the hook records %s', (_, build) => {
    const repo = Repo.create();
    expect(hookInSmallHeap(repo, build('large'))).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(callIds(repo)).toEqual(['large']);
  });

  it('a payload past the limit is let through unrecorded, with a notice', () => {
    const repo = Repo.create();
    const { status, stdout } = hookInSmallHeap(repo, payload('huge', { padding: 'x'.repeat(MAX_PAYLOAD_BYTES) }));
    expect([status, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringContaining('over 64 MB') }]);
    expect(callIds(repo)).toEqual([]);
  });
});
