/** The commands that are not the usual one, in the shell that the client starts for them. */
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { handlerFor } from '../../src/hosts/claude/install.js';
import { isOurHandler, type Wired } from '../../src/hosts/install/wiring.js';
import { governed } from '../intents/support.js';
import { folderOf } from '../support/programs.js';
import { CLI, scratch } from '../support/repo.js';
import { bash } from './claude-support.js';
import { installClaude, runClaude } from './rig/index.js';

const LOCAL = '.claude/settings.local.json';

beforeAll(installClaude);

/** The handler names paths beside the source, where no build is, so it falls back on the PATH. */
async function expectGate(wired: Omit<Wired, 'event'>) {
  const [repo, bin] = [governed(), scratch()];
  const handler = handlerFor({ ...wired, event: 'PreToolUse' });
  const settings = JSON.parse(repo.read(LOCAL), (_, value) => (isOurHandler(value) ? handler : value));
  repo.write(LOCAL, JSON.stringify(settings));
  writeFileSync(join(bin, 'orch'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  const PATH = [bin, dirname(process.execPath), '/usr/bin:/bin', folderOf('pwsh')].filter(Boolean).join(':');
  const files = ['auth/é.txt', 'billing/é.txt'];
  const { lanes } = await runClaude({
    project: repo.root,
    args: ['--allowedTools', 'Bash'],
    env: { ORCH_INTENT: 'AUTH', PATH },
    script: { main: files.map((file) => bash(`echo x > ${file}`)) },
  });
  expect(files.map((file) => existsSync(repo.path(file)))).toEqual([true, false]);
  expect(lanes.main.results[1].text).toContain('billing/é.txt');
}

it('gates through the shared command', () => expectGate({ scope: 'shared' }));

it.skipIf(!folderOf('pwsh'))("gates through Windows' command, in pwsh", () =>
  expectGate({ scope: 'local', platform: 'win32' }),
);
