import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DIST, Installed } from './installed.js';

const BUDGETS_KB = { 'hook.cjs': 3, 'hook-main.cjs': 182, 'hook-shell.cjs': 192, 'hook-cold.cjs': 272 };

/** Node has these at hand or loads them in no time. */
const LIGHT_BUILTINS = ['node:fs', 'node:os', 'node:path', 'node:vm'];

it('has a budget for every bundle of the hook', () => {
  expect(readdirSync(DIST).filter((name) => /^hook.*\.cjs$/.test(name))).toEqual(Object.keys(BUDGETS_KB).sort());
});

it.each(Object.entries(BUDGETS_KB))('keeps %s under %i KB', (name, budgetKb) => {
  expect(statSync(join(DIST, name)).size / 1000).toBeLessThan(budgetKb);
});

it('loads no heavy builtin for a read, an edit or a shell command', () => {
  const installed = new Installed();
  const session = installed.session();
  session.start();
  const [spy, log] = ['spy.cjs', 'required'].map((name) => join(installed.top, name));
  writeFileSync(
    spy,
    `const { prototype } = module.constructor, { appendFileSync } = require('node:fs'), real = prototype.require;
    prototype.require = function (id) { appendFileSync(${JSON.stringify(log)}, id + ' '); return real.call(this, id); };`,
  );
  installed.nodeOptions = ['--require', spy];
  session.read('a.ts');
  session.edit('a.ts', 'one', 'two');
  session.shell('npm test | tail');
  const required = readFileSync(log, 'utf8').trim().split(' ');
  expect(required).toContain('node:fs');
  expect(required.filter((id) => !LIGHT_BUILTINS.includes(id))).toEqual([]);
});

it('needs the shell bundle only for a shell command, and the cold one for no ordinary call', () => {
  const installed = new Installed();
  const session = installed.session();
  session.start();
  rmSync(join(installed.dist, 'hook-cold.cjs'));
  const replies = [session.shell('npm test')];
  rmSync(join(installed.dist, 'hook-shell.cjs'));
  replies.push(session.read('a.ts'), session.edit('a.ts', 'one', 'two'));
  expect(replies.map(({ notice }) => notice)).toEqual(['', '', '']);
  expect(installed.repo.events('tool.completed')).toMatchObject([{ checks: [{}] }, { tool: 'Read' }, { tool: 'Edit' }]);
});

it('answers alike through "orch hook"', () => {
  const installed = new Installed();
  for (const [host, status] of [
    ['claude', 0],
    ['nobody', 2],
  ] as const) {
    const wired = installed.hook('', ['hook.cjs', host]);
    expect(wired.status).toBe(status);
    expect(installed.hook('', ['cli.js', 'hook', host])).toEqual(wired);
  }
  installed.hook(JSON.stringify({ session_id: 's', hook_event_name: 'Stop' }), ['cli.js', 'hook', 'claude']);
  expect(installed.repo.events('turn.ended')).toHaveLength(1);
});

it('ships the licence of each package inside the bundles', () => {
  const notices = readFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['ajv', 'proper-lockfile', 'ulid', 'unbash']) {
    expect(notices.split('\n== ').find((notice) => notice.startsWith(`${name} `))).toMatch(/Copyright/);
  }
});
