/** Release 1's own build wrote this ledger, so its bytes are never to be made again. */
import { describe, expect, it } from 'vitest';
import { formatOne } from './json-schema.js';
import { fixture, frozen, frozenProject, jsonLines, readJson } from './support.js';

const STORED = frozen('project')
  .filter(([path]) => path.endsWith('.jsonl'))
  .flatMap(([, text]) => jsonLines(text));
const PREFERENCES = { debugging: 'always', refactoring: 'never' };
const SUGGESTIONS = { made: 3, accepted: 1, rejected: 0, delegated: 1, finished: 1, ignored: 1 };

describe('a ledger that release 1 wrote', () => {
  it('holds all 25 types of event', () => {
    const types = new Set(STORED.map(({ type }) => type));
    expect(types).toEqual(new Set(Object.keys(formatOne(readJson(fixture('release-1/event.schema.json'))))));
    expect(types.size).toBe(25);
  });

  it('verifies with no problem', () => {
    expect(frozenProject().json('verify')).toMatchObject({ ok: true, events: STORED.length, problems: [] });
  });

  it('is given by log, field for field and in order', () => {
    const logged = jsonLines(frozenProject().orch('log', '--json').stdout);
    const byId = (events: { id: string }[]) => events.toSorted((a, b) => a.id.localeCompare(b.id));
    expect(byId(logged)).toEqual(byId(STORED.map(({ prev: _, hash: __, ...event }) => event)));
    const places = logged.filter(({ session, seq }) => session === 'fixer' && seq).map(({ seq }) => seq);
    expect(places).toEqual(places.map((_, at) => at + 1));
  });

  it('replays to the same state, and is left as it was', () => {
    const repo = frozenProject();
    const state = { events: 184, sessions: 9, preferences: PREFERENCES, suggestions: SUGGESTIONS, problems: [] };
    expect(repo.json('replay')).toMatchObject(state);
    expect(repo.json('prefs')).toEqual(PREFERENCES);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  it('gives the same lessons, under the ids that its rulings name', () => {
    expect(frozenProject().json('lessons')).toMatchObject({
      checks: [
        { command: 'pytest', outcome: 'failed', runs: 4, passed: 3, failing: ['test_tokens.py::test_hour'] },
        { command: 'ruff check', outcome: 'failed', runs: 1 },
        { command: 'pytest', dir: 'auth', outcome: 'passed', runs: 2 },
      ],
      guardrails: [
        { id: 'written-20fb44a6f3', text: 'Rates are whole percentages.' },
        { id: 'written-3cf4f88404', text: 'Tokens are counted in seconds.' },
        { id: 'command-90177f', text: expect.stringContaining('--legacy-peer-deps'), count: 2 },
        { id: 'command-cf72ef', text: expect.stringContaining('`python3`'), count: 2 },
        { id: 'command-da9fb3', text: expect.stringContaining('--name-only'), count: 2 },
        { id: 'preference-debugging' },
        { id: 'preference-refactoring' },
      ],
      pending: [{ text: 'The clock is a stub.' }],
      retired: [{ text: 'Deploy on Fridays.' }],
      unverified: [{ intent: 'BILL-1', files: ['billing/invoice.py'] }],
    });
  });

  it('gives the same statistics', () => {
    expect(frozenProject().json('stats')).toMatchObject({
      sessions: 9,
      calls: STORED.filter(({ type }) => type === 'tool.requested').length,
      tools: expect.arrayContaining([expect.objectContaining({ tool: 'Read', calls: 14, failed: 0 })]),
      suggestions: { ...SUGGESTIONS, byPattern: { exploration: { made: 2 }, debugging: { made: 1, ignored: 1 } } },
      subagents: { count: 1, calls: 2, readChars: 165, returnedChars: 18 },
      refusals: ['no-intent', 'out-of-scope', 'protected', 'stale'].map((reason) => ({ reason, count: 1 })),
      checks: [
        { command: 'pytest', passed: 0, failed: 4 },
        { command: 'cd auth && pytest', passed: 1, failed: 1 },
        { command: 'ruff check', passed: 0, failed: 1 },
      ],
      estimates: { keptFreeTokens: { low: 300, high: 8400 } },
    });
  });

  it('still says who wrote a line, also after later edits around it', () => {
    const repo = frozenProject();
    const fixer = { session: 'fixer', intent: 'AUTH-1', host: 'claude', model: 'scripted' };
    const passed = { command: 'pytest', outcome: 'passed' };
    expect(repo.json('blame', 'auth/tokens.py')).toMatchObject([{ startLine: 1, endLine: 1, ...fixer, check: passed }]);
    expect(repo.json('blame', 'auth/utils.py')).toMatchObject([{ startLine: 2, endLine: 2, ...fixer, agent: 'a11' }]);
    expect(repo.json('blame', 'auth/models.py')).toMatchObject([{ startLine: 2, session: 'biller', intent: 'BILL-1' }]);
    repo.write('auth/clock.py', 'import time\n\ndef now():\n    return 0\n');
    expect(repo.json('blame', 'auth/clock.py')).toMatchObject([{ startLine: 3, endLine: 4, ...fixer }]);
  });
});
