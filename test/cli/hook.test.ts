import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, HOOK, Repo } from '../support/repo.js';

it('answers alike through "orch hook"', () => {
  const repo = Repo.create();
  const run = (args: string[], payload = '') => {
    const { status, stdout, stderr } = repo.run(process.execPath, args, payload);
    return { status, stdout, stderr };
  };
  for (const [host, status] of Object.entries({ claude: 0, nobody: 2 })) {
    expect(run([HOOK, host]).status).toBe(status);
    expect(run([CLI, 'hook', host])).toEqual(run([HOOK, host]));
  }
  run([CLI, 'hook', 'claude'], JSON.stringify({ session_id: 's', hook_event_name: 'Stop' }));
  expect(repo.events('turn.ended')).toHaveLength(1);
});

it('ships the licence of each package inside the bundle', () => {
  const notices = readFileSync(join(dirname(HOOK), 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['ajv', 'proper-lockfile', 'ulid', 'unbash']) {
    expect(notices.split('\n== ').find((notice) => notice.startsWith(`${name} `))).toMatch(/Copyright/);
  }
});
