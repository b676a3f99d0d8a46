/** Codex gives a hook to the person's login shell, if it is one that Codex knows. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { codexDriver } from '../conformance/drivers/codex.js';
import { must, repoFor } from '../conformance/play.js';
import { patch } from '../hosts/codex/support.js';
import { CLI, scratch } from '../support/repo.js';
import { FISH, PWSH } from '../support/shells.js';
import { installCodex, runCodex, scripted } from './rig/codex/run.js';

beforeAll(installCodex);

const add = (file: string) => scripted('apply_patch', patch(`*** Add File: ${file}`, '+X = 1'));

for (const shell of [PWSH, FISH]) {
  describe.skipIf(!shell.program)(`with ${shell.name} as the login shell`, () => {
    it.each(['local', 'shared'])('the %s wiring records and gates', async (scope) => {
      const [repo, bin] = [repoFor(codexDriver), scratch()];
      must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
      if (scope === 'shared') {
        repo.git('add', '--force', '.codex/hooks.json');
        must(repo, 'init', '--host', 'codex');
      }
      const [loginShell, log] = [join(bin, shell.name), join(bin, 'log')];
      writeFileSync(log, '');
      writeFileSync(loginShell, `#!/bin/sh\necho "$*" >>'${log}'\nexec '${shell.program}' "$@"\n`, { mode: 0o755 });
      writeFileSync(join(bin, 'orch'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
      const env = { ORCH_INTENT: 'INT-001', PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin` };
      const main = [add('auth/new.py'), add('stray.py')];
      const { stderr } = await runCodex({ project: repo.root, loginShell, env, script: { main } });
      expect(['auth/new.py', 'stray.py'].map((file) => existsSync(repo.path(file)))).toEqual([true, false]);
      expect(repo.events('tool.completed')[0]).toMatchObject({ changes: [{ path: 'auth/new.py' }] });
      expect(stderr).not.toMatch(/hook: .*Failed/);
      // In place of fish, the client uses bash.
      expect(readFileSync(log, 'utf8').includes('orch hook')).toBe(shell === PWSH);
    });
  });
}
