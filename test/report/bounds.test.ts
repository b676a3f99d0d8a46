import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NO_INTENTS } from '../../src/features/intents/intent.js';
import { MOST_SESSIONS, summarise } from '../../src/history/report/gather.js';
import { renderHtml } from '../../src/history/report/html/document.js';
import { renderMarkdown } from '../../src/history/report/markdown.js';
import { MOST_COLUMNS, MOST_STEPS, totalOf } from '../../src/history/report/track.js';
import { MOST_NAMES } from '../../src/history/report/work.js';
import { call, eventMaker } from './events.js';

const built = (extension) => readFileSync(new URL(`../../dist/report-page.${extension}`, import.meta.url), 'utf8');
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).flat();

function reportOf(sessions) {
  const make = eventMaker();
  const events = sessions.flatMap(([id, drafts]) => drafts.map((draft) => make(id, draft)));
  return {
    project: 'p',
    selection: [],
    checkStatus: [],
    lessons: { body: '', guardrails: [], pending: 0 },
    ...summarise(events, NO_INTENTS),
  };
}

it('keeps every call and character of a session, however many columns merge', () => {
  const kinds = fc.array(fc.constantFrom('lookup', 'edit', 'shell'), { minLength: 1, maxLength: 900, size: 'max' });
  fc.assert(
    fc.property(kinds, (all) => {
      const [track] = reportOf([['s', all.flatMap((kind, at) => call(at, { kind }))]]).sessions;
      expect(track.columns.length).toBeLessThanOrEqual(MOST_COLUMNS);
      expect(totalOf(track, 'edit')).toBe(all.filter((kind) => kind === 'edit').length);
      expect(track.columns.map(({ context }) => context)).toEqual(
        times(
          Math.ceil(all.length / track.callsPerColumn),
          (at) => 100 * Math.min(all.length, (at + 1) * track.callsPerColumn),
        ),
      );
      expect(track.steps.length).toBeLessThanOrEqual(MOST_STEPS);
      expect(track.steps.length + track.stepsLeftOut).toBe(all.length);
    }),
    { seed: 8, numRuns: 40 },
  );
});

it("leaves a subagent's calls out of the main context, and starts it again at a compaction", () => {
  const compact = { type: 'session.started', host: 'h', source: 'compact' };
  const drafts = [...call(1), ...call(2, { agent: 'a' }, { agent: 'a' }), ...call(3), compact, ...call(4)];
  const [track] = reportOf([['s', drafts]]).sessions;
  expect(track.columns.map(({ context }) => context)).toEqual([100, 100, 0, 100]);
  expect([track.peakContext, totalOf(track, 'subagent')]).toEqual([200, 1]);
});

it('counts the edits of an imported session that succeeded', () => {
  const edit = (id, path, status) => call(id, { kind: 'edit', files: [path] }, { status });
  const start = { type: 'session.started', host: 'h', source: 'startup', imported: true };
  const { files } = reportOf([['s', [start, ...edit(1, 'a.ts', 'ok'), ...edit(2, 'b.ts', 'failed')]]]);
  expect(files).toEqual([{ path: 'a.ts', edits: 1, intents: [] }]);
});

it('marks a session that comes back after its timeline was dropped', () => {
  const others = times(MOST_SESSIONS, (at) => [[`s${at}`, call(at)]]);
  const { sessions, stats } = reportOf([['old', call(1)], ...others, ['old', call(2)]]);
  expect([sessions.length, stats.sessions]).toEqual([MOST_SESSIONS, MOST_SESSIONS + 1]);
  expect(sessions.filter(({ partial }) => partial)).toMatchObject([{ session: 'old', calls: 1 }]);
});

it('stays small and says what it left out, even when all text swells on escaping', () => {
  const check = (name) => ({ checks: [{ kind: 'test', command: `${name}${'"'.repeat(400)}`, outcome: 'failed' }] });
  const report = reportOf(times(600, (s) => [[`s${s}`, times(41, (at) => call(at, {}, check(`${s}-${at}`)))]]));
  const swollen = '"'.repeat(500);
  const failures = [{ since: '2026-01-01T00:00:00.000Z', branch: swollen, failing: times(5, () => swollen) }];
  const status = (at) => ({
    command: swollen,
    latest: 'failed',
    at: failures[0].since,
    failures: at < 400 ? failures : [],
  });
  report.checkStatus = times(500, status);
  report.lessons.body = swollen.repeat(100);
  report.lessons.guardrails = times(50, (id) => ({ id, text: swollen.repeat(2), count: 1, paths: [swollen] }));
  const page = renderHtml(report, { script: built('js'), style: built('css') });
  expect(Buffer.byteLength(page)).toBeLessThan(5_000_000);
  expect(page).toContain(`the latest ${page.match(/<details class="session"/g).length} of 600 sessions`);
  expect(page).toMatch(/The page lists \d+ of 400 failing checks/);
  expect(page).toContain(`miss ${(600 * 41 - MOST_NAMES).toLocaleString('en')} mentions`);
  expect(renderMarkdown(report).length).toBeLessThan(65_536);
  expect(renderMarkdown(report)).toContain('- and 9,960 more');
});

it('keeps every session findable when not all timelines fit', () => {
  const check = { checks: [{ kind: 'test', command: 'npm test '.repeat(20), outcome: 'failed' }] };
  const drafts = (s) => [...call(0, { files: [`only-${s}.ts`] }), ...times(40, (at) => call(at + 1, {}, check))];
  const page = renderHtml(reportOf(times(MOST_SESSIONS, (s) => [[`s${s}`, drafts(s)]])), { script: '', style: '' });
  expect(page).toMatch(/Timelines are drawn for the latest \d+ sessions/);
  expect(page.match(/<details class="session"/g)).toHaveLength(MOST_SESSIONS);
  expect(page).toContain('"only-0.ts"');
});

it("accounts for every character of a session's context, by file or by tool", () => {
  const [{ fills, unfiled, terms }] = reportOf([
    [
      's',
      [
        ...call(1, { files: ['a.ts'] }),
        ...call(2, { files: ['a.ts'], kind: 'edit' }),
        ...call(3, { files: ['b.ts', 'c.ts'] }),
        ...call(4, { files: ['a.ts'], query: 'needle' }),
        ...call(5, { files: ['d.ts'], agent: 'x' }, { agent: 'x' }),
      ],
    ],
  ]).sessions;
  expect(fills).toEqual([
    { files: ['a.ts'], readChars: 90, writtenChars: 10 },
    { files: ['b.ts', 'c.ts'], readChars: 90, writtenChars: 0 },
  ]);
  expect(unfiled).toEqual([{ tool: 'tool', chars: 400 - 190 }]);
  expect(terms).toEqual({ read: ['a.ts', 'b.ts', 'c.ts', 'd.ts'], changed: ['a.ts'], searched: ['a.ts', 'needle'] });
});

it('counts the report of a subagent whose calls are not on record', () => {
  const finished = (agent, resultChars) => ({ type: 'subagent.finished', agent, resultChars });
  const { stats } = reportOf([
    ['s', [...call(1, { agent: 'a' }, { agent: 'a' }), finished('a', 7), finished('b', 500)]],
  ]);
  expect(stats.subagents).toMatchObject({ readChars: 90, returnedChars: 507, reports: 2, unobserved: 1 });
});
