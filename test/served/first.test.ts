import { expect, it } from 'vitest';
import { governed } from '../intents/support.js';
import { lastRoute, startServer, wiredSession } from './support.js';

it('gates and records through the server, and through Node once that is gone', async () => {
  const repo = governed();
  const server = await startServer(repo);
  const session = wiredSession(repo);
  session.start();
  expect(session.edit('auth/a.txt', 'one', '1').reason).toContain('no intent is selected');
  expect(lastRoute(repo)).toBe('server');
  server.kill('SIGKILL');
  session.select('AUTH');
  expect(session.edit('billing/b.txt', 'one', '1').reason).toContain('outside the scope');
  expect(lastRoute(repo)).toBe('node');
});
