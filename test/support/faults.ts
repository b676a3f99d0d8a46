import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { projectionsOf } from '../../src/engine/pipeline.js';
import { SESSION as SESSION_STATE } from '../../src/engine/session.js';
import { PREFERENCES } from '../../src/features/delegation/preferences.js';
import { FEATURES } from '../../src/features/index.js';
import { WRITTEN } from '../../src/features/lessons/written.js';
import { claude } from '../../src/hosts/claude/index.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { loadDecisions } from '../../src/store/cache/decisions.js';
import { SessionCache } from '../../src/store/cache/sessions.js';
import type { Ledger } from '../../src/store/index.js';
import { inspectLedger } from '../../src/store/replay.js';
import { verify } from '../../src/store/verify.js';
import { HOOK, type Repo } from './repo.js';

const KILL_AT = fileURLToPath(new URL('./kill-at.cjs', import.meta.url));

export const SESSION = 'session-1';

/** A tool call's payload, with an id that the test chooses. */
export function payload(id: string, fields: object = {}) {
  return JSON.stringify({
    session_id: SESSION,
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'date' },
    tool_use_id: id,
    ...fields,
  });
}

export function deliver(repo: Repo, text: string) {
  return runHook(claude.hooks, text, repo.env, repo.root);
}

/** Runs the built hook and kills it at that step. False when it has fewer steps, and so finished. */
export function killedAt(repo: Repo, text: string, step: number, tear = 0.5) {
  const env = { ...repo.env, KILL_AT: String(step), TEAR: String(tear) };
  const run = spawnSync(process.execPath, ['-r', KILL_AT, HOOK, 'claude'], { cwd: repo.root, env, input: text });
  return run.signal === 'SIGKILL';
}

export function callIds(repo: Repo) {
  return repo.events().flatMap((event) => (event.type === 'tool.requested' ? [event.callId] : []));
}

export function sessionCache({ project, store }: Repo) {
  return new SessionCache(project, store.projections, loadDecisions(project).purged);
}

/** The states of all projections as the session's next hook would find them in the cache. */
export function cachedSession(repo: Repo, session: string) {
  return sessionCache(repo).cached(session)?.folded.states;
}

/** The same from a replay, by session. */
export function replayedSessions({ store }: Repo) {
  const ledger = inspectLedger(store);
  const states = store.projections.map((projection) => ledger.latest(projection));
  return new Map(ledger.latest(SESSION_STATE).map(({ id }, at) => [id, states.map((all) => all[at])]));
}

/** What hooks go by is what a replay gives, and `verify` has nothing worse to say than that a line is torn. */
export function expectSound(repo: Repo, session = SESSION, when?: string) {
  const { project } = repo;
  const replayed = replayedSessions(repo).get(session);
  expect(replayed, when).toBeDefined();
  expect(cachedSession(repo, session), when).toEqual(replayed);
  expect(
    verify(project).problems.listed.filter(({ kind }) => kind !== 'torn'),
    when,
  ).toEqual([]);
}

/** All that features can ask of a folded ledger. */
export function statesIn(ledger: Ledger) {
  const projections = projectionsOf(FEATURES);
  return {
    ...ledger.counts(),
    latest: projections.map((projection) => ledger.latest(projection)),
    kept: projections.flatMap((projection) => (projection.keptForAll ? [ledger.every(projection)] : [])),
    decided: [ledger.decided(PREFERENCES), ledger.decided(WRITTEN)],
  };
}
