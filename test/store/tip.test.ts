import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ulid } from 'ulid';
import { afterEach, expect, it, vi } from 'vitest';
import { PREFERENCES } from '../../src/features/delegation/preferences.js';
import { openEngine } from '../../src/features/index.js';
import { LESSONS } from '../../src/features/lessons/derive.js';
import { TRAIL } from '../../src/features/recording/trail.js';
import { inFolder } from '../../src/platform/files.js';
import { projectAt } from '../../src/platform/project.js';
import { inspectLedger } from '../../src/store/replay.js';
import { encodeLines } from '../../src/store/segments/line.js';
import { SegmentWriter, writeClosedSegment, writeDecisionSegment } from '../../src/store/segments/writer.js';
import { statesIn } from '../support/faults.js';
import { scratch } from '../support/repo.js';

const SESSIONS = 360;
const dayOf = (day: number) => Date.UTC(2020, 0, 1 + day);
const asStored = (value: unknown) => JSON.parse(JSON.stringify(value));

/** A session's `nth` call: a check that fails. */
function call(session: string, nth: number, day: number) {
  const both = { v: 1, at: new Date(dayOf(day)).toISOString(), session, callId: `c${nth}`, tool: 'Bash' };
  const command = `npm run test:${session}`;
  const outcome = { status: 'ok', resultChars: 1, checks: [{ kind: 'test', command, outcome: 'failed' }] };
  return [
    { ...both, id: ulid(), seq: 2 * nth - 1, type: 'tool.requested', kind: 'check', inputChars: 1, command },
    { ...both, id: ulid(), seq: 2 * nth, type: 'tool.completed', ...outcome },
  ];
}

/** A session a day for a year, each in a segment of its own. */
class Year {
  readonly project = projectAt(scratch());
  readonly paths = Array.from({ length: SESSIONS }, (_, day) => this.add(day, call(`s${day}`, 1, day)));

  constructor() {
    // Folders count as settled only once they have been still for a while.
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5000 });
    this.store.snapshots.whole();
  }

  get store() {
    return openEngine(this.project).store;
  }

  add(day: number, events): string {
    const path = join(this.project.trace, new Date(dayOf(day)).toISOString().slice(0, 7), `${ulid(dayOf(day))}.jsonl`);
    inFolder(path, () => writeFileSync(path, encodeLines(events).text));
    return path;
  }

  decide(fields: object): void {
    const decision = { v: 1, id: ulid(), at: new Date().toISOString(), rev: 1, ...fields };
    writeDecisionSegment(this.project, [decision]);
  }

  /** Holds the hook's view to a full replay, and says which of the two caches it went by. */
  check(): 'tip' | 'whole' {
    const manifest = () => readFileSync(join(this.project.cache, 'snapshot'), 'utf8');
    const before = manifest();
    const ledger = inspectLedger(this.store);
    const { store } = this;
    const latest = store.snapshots.latest();
    expect(asStored(latest.latest(TRAIL))).toEqual(asStored(ledger.latest(TRAIL)));
    expect(latest.decided(PREFERENCES)).toEqual(ledger.decided(PREFERENCES));
    expect(asStored(store.aggregate(LESSONS))).toEqual(asStored(LESSONS.derive(ledger)));
    return manifest() === before ? 'tip' : 'whole';
  }
}

afterEach(() => vi.useRealTimers());

const CHANGES: [string, 'tip' | 'whole', (year: Year) => unknown][] = [
  ['a new session', 'tip', (year) => year.add(400, call('new', 1, 400))],
  ['a segment that grows', 'tip', ({ paths }) => appendFileSync(paths[359], encodeLines(call('s359', 2, 361)).text)],
  ['a late session that goes on', 'tip', (year) => year.add(400, call('s160', 2, 400))],
  ['events out of order in a session of a settled month', 'tip', (year) => year.add(400, call('s160', 1, 400))],
  ['a preference', 'tip', (year) => year.decide({ type: 'preference.set', pattern: 'debugging', action: 'never' })],
  [
    'the loss of the folded states',
    'tip',
    (year) => [rmSync(join(year.project.cache, 'folded'), { recursive: true }), year.add(400, call('new', 1, 400))],
  ],
  ['an old session that resumes', 'whole', (year) => year.add(400, call('s3', 2, 400))],
  ['a segment that arrives in a settled month', 'whole', (year) => year.add(20, call('s20', 2, 400))],
  ['a segment that leaves a settled month', 'whole', ({ paths }) => rmSync(paths[200])],
  ['a late segment that goes', 'whole', ({ paths }) => rmSync(paths[350])],
  [
    'a purge',
    'whole',
    (year) => {
      const { id } = JSON.parse(readFileSync(year.paths[200], 'utf8').split('\n')[1]);
      year.decide({ type: 'ledger.purged', mode: 'remove', events: [{ id }] });
    },
  ],
  [
    'late sessions whose clock goes back',
    'whole',
    (year) => year.add(400, Array.from({ length: 30 }, (_, n) => call(`s${300 + n}`, 2, 0)).flat()),
  ],
];

it.each(CHANGES)('gives a hook what a full replay gives after %s, by the %s', (_, cache, change) => {
  const year = new Year();
  year.check();
  change(year);
  expect(year.check()).toBe(cache);
  year.add(401, call('next', 1, 401));
  year.check();
  expect(statesIn(year.store.snapshots.whole())).toEqual(statesIn(inspectLedger(year.store)));
});

it('has the whole snapshot catch up once the tip has grown', () => {
  const year = new Year();
  for (let n = 0; n < 101; n++) year.add(400, call(`new${n}`, 1, 400));
  expect([year.check(), year.check(), year.check()]).toEqual(['tip', 'whole', 'tip']);
});

it('follows the open segment though many newer ones have arrived, as in an import', () => {
  const year = new Year();
  const writer = new SegmentWriter(year.project, 'tree');
  writer.append(call('live', 1, 400), '');
  writer.commit();
  for (let n = 0; n < 150; n++) writeClosedSegment(year.project, call(`imported${n}`, 1, 390));
  year.store.snapshots.whole();
  writer.append(call('live', 2, 401), '');
  expect(year.check()).toBe('tip');
});
