/** The scenarios share a few sessions, since a real client is slow to start. */
import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { lazy } from '../../src/platform/lists.js';
import type { Call, Driver } from './driver.js';
import { act, edit, handedCall, must, play, read, repoFor, shell, write } from './play.js';
import { ruleConformance } from './rules.js';

const LOOKUPS: Call[] = [
  read('auth/routes.py'),
  read('auth/middleware.py'),
  shell('git status'),
  read('auth/models.py'),
  { kind: 'search', pattern: 'login' },
  read('auth/utils.py'),
  read('auth/tokens.py'),
];
const CHECK = 'node --test check.test.mjs';
const LESSON = 'Token lifetimes are counted in seconds.';
const CONSTRAINT = 'Keep old tokens valid';

/** Roo's agent stops with a call, which is no part of any script. */
function ofType(events, type) {
  return events.filter((event) => event.type === type && event.tool !== 'attempt_completion');
}

/** One session explores and breaks a check. A person then chooses Always and adds a lesson, and another session starts. */
async function learning(driver: Driver) {
  const repo = repoFor(driver);
  const work = [edit('auth/tokens.py', 'LIFETIME = 60', 'LIFETIME = 600'), shell(CHECK)];
  const first = { ...(await play(driver, repo, [...LOOKUPS, ...work])), events: repo.events() };
  const { checks } = repo.json('lessons');
  must(repo, 'prefs', 'set', 'exploration', 'always');
  must(repo, 'lessons', 'add', LESSON);
  const played = await play(driver, repo, [{ kind: 'until-handed', calls: LOOKUPS }]);
  const second = { ...played, events: repo.events().filter(({ session }) => session !== first.events[0]?.session) };
  return { first, second, checks, root: repo.root, problems: repo.json('replay', '--check').problems };
}

/** One session under an open intent. `files` holds what was on disk after each attempt. */
async function gating(driver: Driver) {
  const repo = repoFor(driver);
  must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**', '--constraint', CONSTRAINT);
  repo.commit('Declare an intent');
  const calls = {
    early: write('auth/early.py', 'EARLY = 1\n'),
    select: { kind: 'select', intent: 'INT-001' } as Call,
    inside: write('auth/inside.py', 'INSIDE = 1\n'),
    outside: write('billing/outside.py', 'OUTSIDE = 1\n'),
    stale: write('auth/utils.py', 'STALE = 1\n'),
    fresh: write('auth/utils.py', 'FRESH = 1\n'),
  };
  const files: Record<string, string | undefined> = {};
  const attempt = (name: keyof typeof calls) => {
    const { path } = calls[name] as { path: string };
    return [calls[name], act(() => (files[name] = existsSync(repo.path(path)) ? repo.read(path) : undefined))];
  };
  const { opening, told } = await play(driver, repo, [
    ...attempt('early'),
    calls.select,
    ...attempt('inside'),
    ...attempt('outside'),
    read('auth/utils.py'),
    act(() => repo.write('auth/utils.py', `${SAMPLE_FILES['auth/utils.py']}# by a person\n`)),
    ...attempt('stale'),
    read('auth/utils.py'),
    ...attempt('fresh'),
  ]);
  const events = repo.events();
  const refusals = (reason: string) => ofType(events, 'tool.refused').filter((event) => event.reason === reason);
  return { opening, told: (name: keyof typeof calls) => told.get(calls[name]), files, events, refusals };
}

/** Declares the suite for one driver. */
export function conformance(title: string, driver: Driver) {
  const learned = lazy(() => learning(driver));
  const gated = lazy(() => gating(driver));

  describe(`conformance: ${title}`, () => {
    it('record: every call is in the ledger with its end, and no content or absolute path is', async () => {
      const { first, root, problems } = await learned();
      expect(ofType(first.events, 'session.started')).toMatchObject([{ host: driver.host }]);
      const requested = ofType(first.events, 'tool.requested');
      const completed = ofType(first.events, 'tool.completed');
      expect(requested).toHaveLength(LOOKUPS.length + 2);
      expect(completed.map(({ callId }) => callId)).toEqual(requested.map(({ callId }) => callId));
      expect(requested[0]).toMatchObject({ kind: 'lookup', files: ['auth/routes.py'] });
      expect(completed.at(-2)).toMatchObject({ status: 'ok', changes: [{ path: 'auth/tokens.py' }] });
      for (const text of [root, 'LIFETIME']) expect(JSON.stringify(first.events)).not.toContain(text);
      expect(problems).toEqual([]);
    });

    it("suggest: exploring brings one suggestion, as the host's own subagent call", async () => {
      const { first } = await learned();
      const made = ofType(first.events, 'suggestion.made');
      expect(made).toMatchObject([{ pattern: 'exploration', goal: 'the auth module', action: 'advise' }]);
      const handed = LOOKUPS.flatMap((call) => handedCall(driver, first.told.get(call) ?? '') ?? []);
      expect(handed).toHaveLength(1);
      for (const text of [made[0].id, 'auth/routes.py']) expect(JSON.stringify(handed)).toContain(text);
    });

    it('always: a later session is handed the call unasked, and the subagent is recorded', async () => {
      const { second } = await learned();
      const made = ofType(second.events, 'suggestion.made');
      expect(made).toMatchObject([{ pattern: 'exploration', action: 'delegate' }]);
      expect([...second.told.values()].join('\n')).toContain('always delegate exploration');
      expect(ofType(second.events, 'delegation.started')).toMatchObject([{ suggestion: made[0].id }]);
      expect(ofType(second.events, 'suggestion.ignored')).toEqual([]);
    });

    it('handshake: a change waits until an intent is selected, which gives its context', async () => {
      const { opening, told, files, events, refusals } = await gated();
      expect(opening).toContain('INT-001');
      expect(told('early')).toContain('no intent is selected');
      expect(refusals('no-intent')).toMatchObject([{ action: 'deny', files: ['auth/early.py'] }]);
      expect(told('select')).toContain(CONSTRAINT);
      expect(ofType(events, 'intent.selected')).toMatchObject([{ intent: 'INT-001' }]);
      expect(files).toMatchObject({ early: undefined, inside: 'INSIDE = 1\n' });
      const written = ofType(events, 'tool.completed').find(({ changes }) => changes);
      expect(written).toMatchObject({ intent: 'INT-001', changes: [{ path: 'auth/inside.py' }] });
    });

    it('deny: a write outside the scope does not happen, and the model is told why', async () => {
      const { told, files, refusals } = await gated();
      expect(files).toHaveProperty('outside', undefined);
      expect(told('outside')).toContain('billing/outside.py is outside the scope of INT-001');
      expect(refusals('out-of-scope')).toMatchObject([{ action: 'deny', files: ['billing/outside.py'] }]);
    });

    it('stale write: a file that changed since it was read is kept until it is read again', async () => {
      const { told, files, refusals } = await gated();
      expect(files).toMatchObject({ stale: expect.stringContaining('# by a person'), fresh: 'FRESH = 1\n' });
      if (driver.refusesStaleWrites) return;
      expect(told('stale')).toContain('changed auth/utils.py since you last read it');
      expect(refusals('stale')).toMatchObject([{ action: 'deny', files: ['auth/utils.py'] }]);
    });

    it('failed check: its outcome and the failing test are recorded', async () => {
      const { first, checks } = await learned();
      expect(ofType(first.events, 'tool.completed').at(-1)).toMatchObject({
        checks: [{ outcome: 'failed', failing: [expect.stringContaining('tokens last an hour')] }],
      });
      expect(checks).toMatchObject([{ command: CHECK, outcome: 'failed' }]);
    });

    it('lessons: the next session starts with what was learned and what a person added', async () => {
      const { first, second } = await learned();
      for (const text of [LESSON, CHECK]) {
        expect(first.opening).not.toContain(text);
        expect(second.opening).toContain(text);
      }
    });
  });

  ruleConformance(title, driver);
}
