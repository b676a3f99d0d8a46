import { expect, it } from 'vitest';
import { HANDLER_ENV, restore } from '../../../src/hosts/gemini/environment.js';
import { COMMON_VARIABLES } from '../../../src/hosts/run-hook.js';
import { IDENTITY_VARIABLES } from '../../../src/platform/person.js';
import { governed } from '../../intents/support.js';
import { startServer, viaClient, viaServer } from '../../served/support.js';
import { Client } from './client.js';

/** The handler's `env` as the client fills it in. A name that is not set stays as it was. */
const carrying = (env: Record<string, string>) =>
  JSON.parse(JSON.stringify(HANDLER_ENV).replace(/\$(\w+)/g, (whole, name) => env[name] ?? whole));

it('carries each variable that hooks go by, unless the client spares it or the wiring sets it', () => {
  const names = [...COMMON_VARIABLES, ...IDENTITY_VARIABLES];
  const restored = restore(carrying(Object.fromEntries(names.map((name) => [name, 'a=b c']))));
  const lost = names.filter((name) => restored[name] !== 'a=b c');
  expect(lost.filter((name) => !/^(HOME|GIT_CONFIG_.*|ORCH_(WIRING|RETRY|OTHER_NODE))$/.test(name))).toEqual([]);
});

it('adds nothing for what was not set, and keeps what the hook has', () => {
  const env = { ...carrying({ CI: 'true' }), CI: 'false' };
  expect(restore(env)).toEqual(env);
});

it.each([
  ['Node', viaClient],
  ['the server', viaServer],
])('gives %s the intent that was stripped', async (_, via) => {
  const repo = governed({ 'GEMINI.md': '' });
  if (via === viaServer) await startServer(repo);
  const env = carrying({ ORCH_INTENT: 'AUTH' });
  const client = new Client(repo, undefined, (payload) => via(repo, payload, { host: 'gemini', env }));
  client.start();
  expect(client.before('write_file', { file_path: 'auth/new.txt', content: '' }).decision).toBeUndefined();
});
