/** Each wired form, in each real shell that a host may give it to. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hookCommand, isOurHandler, mentionsOrch, type Wired, wiredPaths } from '../../src/hosts/install/wiring.js';
import { shellWord } from '../../src/platform/shell-word.js';
import { governed } from '../intents/support.js';
import { lastRoute, patient, startServer } from '../served/support.js';
import { payload } from '../support/faults.js';
import { CLI, HOOK, Repo, scratch } from '../support/repo.js';
import { FISH, POSIX_SHELLS, PWSH, type Shell, WINDOWS_PWSH } from '../support/shells.js';

const ODD_FOLDERS = ['a b $HOME `x` é日本 [1] & (x86);', `it's "so" ‘very’ “odd” \\n $(x) ''`];
const FILE = 'billing/é日本 “$x”.txt';
const WRITE = payload('w', { tool_name: 'Write', tool_input: { file_path: FILE, content: 'x' } });
/** More than a pipe holds, so that a hook which does not read it breaks the pipe. */
const LARGE = payload('w', { tool_input: { command: 'x'.repeat(300_000) } });

type Form = Pick<Wired, 'anyShell' | 'platform'>;

/** A copy of the package and a link to Node, in `folder`. The client knows no other Node of this machine. */
function installedIn(folder: string) {
  const dist = join(scratch(), folder, 'dist');
  for (const name of ['hook.cjs', 'hook-main.cjs', 'vendor'])
    cpSync(join(dirname(HOOK), name), join(dist, name), { recursive: true });
  const [client, node, script] = ['hook.sh', '../node', 'hook.cjs'].map((name) => join(dist, name));
  writeFileSync(client, readFileSync(join(dirname(HOOK), 'hook.sh'), 'utf8').replace(/ \/[\w/]+\/bin\/node/g, ''));
  symlinkSync(process.execPath, node);
  return { client, node, script };
}

/** A PATH without Node, on which `orch` is this script, if any. */
function pathWithOrch(repo: Repo, script?: string) {
  const dir = join(scratch(), ODD_FOLDERS[0]);
  mkdirSync(dir);
  // The last two are for a pwsh that a script starts.
  for (const tool of ['cat', 'mkdir', 'git', 'bash', 'dirname'])
    symlinkSync(repo.run('sh', ['-c', `command -v ${tool}`]).stdout.trim(), join(dir, tool));
  if (script) writeFileSync(join(dir, 'orch'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: dir };
}

const WORKING = `exec '${process.execPath}' '${CLI}' "$@"`;
const STALE = {
  missing: undefined,
  crashing: 'echo half a reply; echo Error >&2; kill -s SEGV $$',
  'too old to know the host': 'echo "orch: unknown host" >&2; exit 2',
};

/** Gives the reply. The hook must read all of its input, exit 0 and keep standard error empty. */
function run(shell: Shell, repo: Repo, command: string, input: string, env = {}) {
  const options = { cwd: repo.root, env: { ...repo.env, POWERSHELL_TELEMETRY_OPTOUT: '1', ...env }, input };
  const { status, stdout, stderr, error } = spawnSync(shell.program, shell.args(command), options);
  expect({ status, stderr: String(stderr), error }).toEqual({ status: 0, stderr: '', error: undefined });
  return String(stdout);
}

function expectDenial(reply: string) {
  expect(reply).toMatch(/^[ -~]+\n?$/);
  expect(JSON.parse(reply).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining(FILE),
  });
}

function inScope() {
  const repo = governed();
  repo.env.ORCH_INTENT = 'INT-001';
  return repo;
}

const FORMS: [string, Form, Shell[]][] = [
  ['POSIX', { platform: 'linux' }, POSIX_SHELLS],
  ['any-shell', { platform: 'linux', anyShell: true }, [...POSIX_SHELLS, FISH, PWSH]],
  ['Windows', { platform: 'win32' }, [WINDOWS_PWSH]],
];

describe.each(FORMS)('the %s form', (_, form, shells) => {
  const commandFor = (installation, wired: Partial<Wired> = {}) =>
    hookCommand('claude', { scope: 'local', event: 'PreToolUse', ...form, ...wired }, installation);

  it.each(['plain', ...ODD_FOLDERS])('is recognised with its paths under %s', (folder) => {
    const dir = form.platform === 'win32' ? `C:\\${folder}\\dist\\` : `/${folder}/dist/`;
    const [client, node, script] = ['hook.sh', 'node', 'hook.cjs'].map((name) => dir + name);
    const command = commandFor({ client, node, script }, { scope: 'user', event: 'SessionStart' });
    expect(wiredPaths(JSON.stringify(command))).toEqual([{ node, script }]);
    expect(isOurHandler({ command })).toBe(true);
  });

  for (const shell of shells) {
    describe.skipIf(!shell.program)(`in ${shell.name}`, () => {
      it('passes the payload in and the reply out, from folders with odd names', () => {
        const repo = inScope();
        for (const folder of ODD_FOLDERS)
          expectDenial(run(shell, repo, commandFor(installedIn(folder)), WRITE, pathWithOrch(repo)));
      });

      it("marks the user's wiring", () => {
        const [repo, installation] = [new Repo(scratch()), installedIn('plain')];
        mkdirSync(repo.path('.orchestration'));
        writeFileSync(installation.script, 'console.log(process.env.ORCH_WIRING)');
        expect(run(shell, repo, commandFor(installation, { scope: 'user' }), '')).toBe('user\n');
      });

      it("is silent outside a project, as the user's wiring", () => {
        const command = commandFor(installedIn('plain'), { scope: 'user' });
        expect(run(shell, new Repo(scratch()), command, LARGE)).toBe('');
      });

      it.runIf(form.platform === 'linux')('finds the server by its parent', async () => {
        const repo = inScope();
        await startServer(repo);
        expectDenial(run(shell, repo, commandFor(installedIn('plain')), WRITE, patient(repo)));
        expect(lastRoute(repo)).toBe('server');
      });

      it('falls back on the PATH when the package is gone, and else speaks only as a session starts', () => {
        const [repo, gone] = [inScope(), { client: '/gone/hook.sh', node: process.execPath, script: '/gone/hook.cjs' }];
        expectDenial(run(shell, repo, commandFor(gone), WRITE, pathWithOrch(repo, WORKING)));
        for (const script of Object.values(STALE))
          expect(run(shell, repo, commandFor(gone), LARGE, pathWithOrch(repo, script))).toBe('');
        const notice = run(shell, repo, commandFor(gone, { event: 'SessionStart' }), LARGE, pathWithOrch(repo));
        expect(JSON.parse(notice)).toEqual({ systemMessage: expect.stringContaining('orch init') });
      });

      it.each([
        ['Node is gone', ({ node }) => rmSync(node)],
        ['the package is half gone', ({ script }) => rmSync(join(dirname(script), 'hook-main.cjs'))],
        ['Node is killed', ({ script }) => writeFileSync(script, 'process.kill(process.pid, "SIGKILL")')],
      ])('only tells the person when %s', (_, spoil) => {
        const [repo, installation] = [new Repo(scratch()), installedIn('plain')];
        spoil(installation);
        const notice = run(shell, repo, commandFor(installation, { event: 'SessionStart' }), LARGE, pathWithOrch(repo));
        expect(JSON.parse(notice)).toEqual({ systemMessage: expect.stringContaining('orch init') });
      });
    });
  }
});

describe('the shared form', () => {
  const wired: Wired = { scope: 'shared', event: 'SessionStart' };
  const command = hookCommand('claude', wired);

  it('is the same on every platform, names no path of this machine, and is recognised', () => {
    expect(hookCommand('claude', { ...wired, platform: 'win32', anyShell: true })).toBe(command);
    expect(command.match(/\/[\w/]+/g)).toEqual(['/bin/sh', '/dev/null', '/dev/null']);
    expect([isOurHandler({ command }), mentionsOrch(command)]).toEqual([true, true]);
  });

  for (const shell of [...POSIX_SHELLS, FISH, PWSH, WINDOWS_PWSH]) {
    describe.skipIf(!shell.program)(`in ${shell.name}`, () => {
      it('passes the payload to the orch on the PATH once, and its reply out', () => {
        const repo = inScope();
        expectDenial(run(shell, repo, command, WRITE, pathWithOrch(repo, `echo ran >>"$HOME/runs"; ${WORKING}`)));
        expect(readFileSync(join(repo.home, 'runs'), 'utf8')).toBe('ran\n');
      });

      it.each(Object.entries(STALE))('is silent when that orch is %s', (_, script) => {
        const repo = new Repo(scratch());
        expect(run(shell, repo, command, LARGE, pathWithOrch(repo, script))).toBe('');
      });
    });
  }
});

for (const shell of [...POSIX_SHELLS, FISH, PWSH]) {
  it.skipIf(!shell.program)(`a word that we print reaches its program whole in ${shell.name}`, () => {
    const words = ['@types/a.ts', '@name', 'stash@{0}', "don't (ever) * #1", 'it’s', 'a "b" $c `d`', 'a\\b', 'a,b'];
    const command = `/usr/bin/printf '%s\\n' ${words.map(shellWord).join(' ')}`;
    expect(run(shell, new Repo(scratch()), command, '').trimEnd().split('\n')).toEqual(words);
  });
}
