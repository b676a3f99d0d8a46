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
  return { project: 'p', selection: [], lessons: { guardrails: [], pending: 0 }, ...summarise(events, NO_INTENTS) };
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
  const page = renderHtml(report, { script: built('js'), style: built('css') });
  expect(Buffer.byteLength(page)).toBeLessThan(5_000_000);
  expect(page).toContain(`the latest ${page.match(/<details class="session"/g).length} of 600 sessions`);
  expect(page).toContain('The page lists 12 of 10,000 checks');
  expect(page).toContain(`miss ${(600 * 41 - MOST_NAMES).toLocaleString('en')} mentions`);
  expect(renderMarkdown(report).length).toBeLessThan(65_536);
  expect(renderMarkdown(report)).toContain('- and 9,960 more');
});
