import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Installed } from './installed.js';

const NOBODY = 65534;

/** Changes the source but not its length or its first line, so the recorded kind shows which of the two ran. */
const markSource = (source: string) => source.replaceAll('kind:"lookup"', 'kind:"other" ');
const FROM_BYTECODE = { kind: 'lookup' };
const FROM_SOURCE = { kind: 'other' };

function warmed() {
  const installed = new Installed();
  installed.read();
  return { installed, path: installed.bytecode()[0] };
}

describe('the code cache', () => {
  it('is written beside the bundle by one run and used by the next', () => {
    const { installed } = warmed();
    expect(installed.bytecode()).toEqual([expect.stringMatching(/hook-main\.cjs\..+\.bytecode$/)]);
    installed.editMain(markSource);
    expect(installed.read()).toMatchObject(FROM_BYTECODE);
  });

  it('grows when a new kind of call runs other functions', () => {
    const { installed, path } = warmed();
    const before = statSync(path).size;
    installed.session().send('PostToolUse', { tool_name: 'Read', tool_input: {}, tool_use_id: 'call-1' });
    expect(statSync(path).size).toBeGreaterThan(before);
  });

  it('is replaced after a new build of the same length', () => {
    const { installed, path } = warmed();
    installed.editMain((source) => markSource(source).replace(/\w{16}/, '0'.repeat(16)));
    expect(installed.read()).toMatchObject(FROM_SOURCE);
    expect(readFileSync(path, 'latin1')).toMatch(/^\/\/ 0{16} /);
  });

  it('is passed over when V8 rejects it', () => {
    const { installed } = warmed();
    installed.editMain(markSource);
    installed.nodeOptions = ['--no-opt'];
    expect(installed.read()).toMatchObject(FROM_SOURCE);
  });

  it.each([
    ['emptied', () => Buffer.alloc(0)],
    ['cut short', (bytes: Buffer) => bytes.subarray(0, 5000)],
    ['cut to its first line', (bytes: Buffer) => bytes.subarray(0, bytes.indexOf(10) + 1)],
    ['overwritten in the middle', (bytes: Buffer) => bytes.fill(0xff, 4096, 8192)],
    ['zeroed after its first line', (bytes: Buffer) => bytes.fill(0, bytes.indexOf(10) + 1)],
  ])('is passed over and written again when it was %s', (_, damage) => {
    const { installed, path } = warmed();
    const damaged = damage(readFileSync(path));
    writeFileSync(path, damaged);
    installed.editMain(markSource);
    expect(installed.read()).toMatchObject(FROM_SOURCE);
    expect(readFileSync(path).equals(damaged)).toBe(false);
  });

  it('leaves nothing behind when it cannot be put in place', () => {
    const { installed, path } = warmed();
    rmSync(path);
    mkdirSync(path);
    installed.read();
    expect(installed.bytecode()).toEqual([path]);
  });

  it('stays out of the npm tarball, which holds every bundle and the notices', () => {
    const { installed, path } = warmed();
    writeFileSync(`${path}.123.tmp`, '');
    const options = { cwd: installed.top, env: installed.repo.env, encoding: 'utf8' } as const;
    const { stdout } = spawnSync('npm', ['pack', '--dry-run', '--json', '--offline', '--ignore-scripts'], options);
    const packed = JSON.parse(stdout)[0].files.map((file) => file.path);
    const wanted = ['hook.cjs', 'hook-main.cjs', 'hook-shell.cjs', 'hook-cold.cjs', 'THIRD-PARTY-NOTICES.txt'];
    expect(packed).toEqual(expect.arrayContaining(wanted.map((name) => `dist/${name}`)));
    expect(packed.filter((name) => name.includes('bytecode'))).toEqual([]);
  });
});

/** Root may write anywhere, so under root the hook runs as another user, who must be able to start this Node. */
const isRoot = process.getuid?.() === 0;
const canRun = process.platform !== 'win32' && !(isRoot && spawnSync(process.execPath, ['-v'], { uid: NOBODY }).error);

describe.runIf(canRun)('the code cache of a read-only installation', () => {
  function readOnly() {
    const installed = new Installed();
    const { repo, top, dist } = installed;
    if (isRoot) {
      repo.run('chown', ['-R', `${NOBODY}`, top, dirname(repo.root), repo.home]);
      installed.uid = NOBODY;
    }
    chmodSync(dist, 0o555);
    onTestFinished(() => chmodSync(dist, 0o755));
    return installed;
  }

  it("lives in the user's cache folder", () => {
    const installed = readOnly();
    installed.read();
    expect(installed.bytecode()).toEqual([]);
    expect(installed.bytecode(join(installed.repo.home, '.cache/orch'))).toHaveLength(1);
    installed.editMain(markSource);
    expect(installed.read()).toMatchObject(FROM_BYTECODE);
  });

  it('is not trusted in a folder that others may write', () => {
    const installed = readOnly();
    installed.read();
    chmodSync(dirname(installed.bytecode(installed.repo.home)[0]), 0o777);
    installed.editMain(markSource);
    expect(installed.read()).toMatchObject(FROM_SOURCE);
  });

  it.each([
    ['cannot be made', (repo) => writeFileSync(join(repo.home, '.cache'), '')],
    ['would be inside the repository', (repo) => Object.assign(repo.env, { HOME: '.', XDG_CACHE_HOME: 'cache' })],
  ])('is done without when that folder %s', (_, arrange) => {
    const installed = readOnly();
    const { repo, top } = installed;
    arrange(repo);
    installed.read();
    expect([top, repo.home, repo.root].flatMap((dir) => installed.bytecode(dir))).toEqual([]);
  });
});
