import { expect, it } from 'vitest';
import { openEngine } from '../../src/features/index.js';
import { addLesson, writeLesson } from '../../src/features/lessons/curate.js';
import { HOSTS, nameOf } from '../../src/hosts/index.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { DRIVERS } from '../conformance/drivers/index.js';
import { play, read, repoFor, shell, write } from '../conformance/play.js';
import { quietRepo } from './support.js';

it.each(DRIVERS)('$host tells a lesson with a path once, with the call that touches it', async (driver) => {
  const repo = repoFor(driver);
  const paths = { 'Read first.': 'auth/tokens.py', 'Shell first.': 'auth/utils.py', 'Written first.': 'billing' };
  for (const [text, path] of Object.entries(paths))
    writeLesson(openEngine(repo.project), { text, paths: [path] }, 'person');
  const calls = [
    read('auth/tokens.py'),
    shell('cat auth/utils.py'),
    write('billing/new.py', 'NEW = 1\n'),
    shell('cat auth/tokens.py auth/utils.py billing/new.py'),
  ];
  const { told } = await play(driver, repo, calls);
  expect(calls.map((call) => told.get(call)?.match(/\w+ first\./g))).toEqual([
    ...Object.keys(paths).map((text) => [text]),
    null,
  ]);
});

it.each([
  ['codex', { hook_event_name: 'Stop', session_id: 's', turn_id: 't' }, 'systemMessage'],
  ['gemini', { hook_event_name: 'AfterAgent', session_id: 's', timestamp: '2026-01-01T00:00:00Z' }, 'systemMessage'],
  ['opencode', { hook: 'event', input: { type: 'session.idle', properties: { sessionID: 's' } } }, 'notice'],
])("%s shows a waiting lesson at the turn's end, once", (host, payload, field) => {
  const repo = quietRepo();
  const id = addLesson(openEngine(repo.project), 'Seed first.', 'agent');
  const { hooks } = HOSTS.find((one) => nameOf(one) === host);
  const stop = () => runHook(hooks, JSON.stringify({ ...payload, cwd: repo.root }), repo.env, repo.root);
  expect(JSON.parse(stop())).toEqual({ [field]: expect.stringMatching(`Seed first.*\n.*orch lessons accept ${id}`) });
  expect(stop()).toBe('');
});
