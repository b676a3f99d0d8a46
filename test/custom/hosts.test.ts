import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { DRIVERS } from '../conformance/drivers/index.js';
import { must, play, repoFor, shell } from '../conformance/play.js';
import { startServer, viaServer } from '../served/support.js';
import { Repo } from '../support/repo.js';
import { declare, denying, fileOf, trusted } from './support.js';

const MANUAL = readFileSync(new URL('../../docs/middleware.md', import.meta.url), 'utf8');
const EXAMPLE = /```js\n(.*?)```/s.exec(MANUAL)[1];

it.each(DRIVERS)("runs the manual's example in $host", async (driver) => {
  const repo = declare(repoFor(driver), { 'no-prod': EXAMPLE });
  must(repo, 'trust');
  const [denied, failed] = [shell('touch prod-db'), shell('ls migrate')];
  const { told } = await play(driver, repo, [denied, failed]);
  expect(told.get(denied)).toContain('Use staging-db instead.');
  expect(existsSync(repo.path('prod-db'))).toBe(false);
  expect(told.get(failed)).toContain('See db/README.md');
});

it('has a running server follow approvals, and survive a module that exits or hangs', async () => {
  const repo = declare(Repo.create(), { no: denying('No.') });
  await startServer(repo);
  const session = new ScriptedSession(repo.root, 's', (payload) => viaServer(repo, payload));
  expect(session.shell('ls').notice).toContain('not approved');
  repo.orch('trust');
  expect(session.shell('ls').reason).toBe('No.');
  repo.write(fileOf('no'), denying('Never.'));
  expect(session.shell('ls').reason).toBeUndefined();
  declare(repo, { exits: 'process.exit(1)', hangs: 'for (;;);', no: denying('Never.') }).orch('trust');
  expect(session.shell('ls').reason).toBe('Never.');
  repo.orch('trust', '--revoke');
  expect(session.shell('ls').reason).toBeUndefined();
});

it('gives a module what the library gives its own middleware, and runs it before that', () => {
  const echo = 'export default { post: (...args) => ({ context: JSON.stringify(args) }) };';
  const repo = trusted({ echo });
  const orch = openProject(repo.root).use({ name: 'own', post: (...args) => ({ context: JSON.stringify(args) }) });
  const action = { kind: 'shell' as const, command: 'ls' };
  const call = { session: 's', agent: 'a', id: 'c', tool: 'run', action, cwd: repo.root, model: 'm' };
  const result = { status: 'failed' as const, output: 'é', exitCode: 1, durationMs: 2 };
  expect(orch.pre(call)).toEqual({ context: [], notices: [] });
  expect(orch.post(call, result).context.map((text) => JSON.parse(text))).toEqual([
    [call, result],
    [call, result],
  ]);
});
