import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ulid } from 'ulid';
import { describe, expect, it } from 'vitest';
import { isDecision, type LedgerEvent } from '../../src/events/types.js';
import { preferencesIn, preferencesOf } from '../../src/features/delegation/preferences.js';
import { openEngine } from '../../src/features/index.js';
import { type Project, projectAt } from '../../src/platform/project.js';
import { inspectLedger } from '../../src/store/replay.js';
import { encodeLines } from '../../src/store/segments/line.js';
import { timeline } from '../../src/store/timeline.js';
import { statesIn } from '../support/faults.js';
import { Repo, scratch } from '../support/repo.js';

const SEEDED = { seed: 20_260_301, numRuns: 40 };
const FILES = Array.from({ length: 9 }, (_, n) => `auth/file${n}.py`);

/** What the hook really writes: suggestions, answers, subagents, checks, preferences and a purge. */
function record() {
  const repo = Repo.create(Object.fromEntries(FILES.map((file) => [file, 'x = 1\n'.repeat(400)])));
  for (const answer of ['No', 'Yes', 'Always']) {
    const session = repo.quickSession(answer);
    session.start();
    for (const file of FILES) if (session.read(file).context) break;
    session.delegate(session.ask(answer).context, (subagent) => subagent.search('login'));
    session.shell('npm test', () => ({ status: 1, output: 'Tests: 1 failed, 1 total' }));
    session.edit('auth/file0.py', 'x', 'y');
    session.shell(`echo said ${answer}`);
    session.stop();
  }
  repo.orch('prefs', 'set', 'debugging', 'always');
  repo.orch('prefs', 'set', 'debugging', 'never');
  repo.orch('purge', '--mask', '--match', 'said Yes');
  const events = repo.events();
  expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(['suggestion.answered', 'ledger.purged']));
  return events;
}

let pool: LedgerEvent[] | undefined;
const recorded = () => (pool ??= record());

function emptied(project: Project) {
  rmSync(project.dir, { recursive: true, force: true });
  for (const folder of ['2026-01', 'decisions']) mkdirSync(join(project.trace, folder), { recursive: true });
  return project;
}

/** Appends to the segment numbered `slot`, and each decision to its twin in `decisions`. */
function append(project: Project, slot: number, events: LedgerEvent[]) {
  for (const folder of ['2026-01', 'decisions']) {
    const { text } = encodeLines(events.filter((event) => isDecision(event) === (folder === 'decisions')));
    if (text) appendFileSync(pathOf(project, slot, folder), text);
  }
}

const pathOf = (project: Project, slot: number, folder = '2026-01') =>
  join(project.trace, folder, `${String(slot).padStart(26, '0')}.jsonl`);

const storeOf = (project: Project) => openEngine(project).store;
const currentSnapshot = (project: Project) => storeOf(project).snapshots.whole();
const replayed = (project: Project) => statesIn(inspectLedger(storeOf(project)));
const digestOf = (project: Project) => inspectLedger(storeOf(project)).digest();

describe('state depends only on the set of events', () => {
  it('whatever the order, the split into segments, the duplicates and the clocks', () => {
    const project = projectAt(scratch());
    const { length } = recorded();
    const each = <T>(one: fc.Arbitrary<T>) => fc.array(one, { minLength: length, maxLength: length });
    const copies = fc.array(fc.record({ slot: fc.nat(7), rank: fc.nat(3) }), { minLength: 1, maxLength: 2 });
    const property = fc.property(each(fc.nat(10 ** 9)), each(copies), (clocks, places) => {
      // Ids carry the clock too. Those that other events refer to have to stay.
      const events = recorded().map((event, n) => {
        const time = Date.UTC(2026, 0) + (clocks[n] ?? 0);
        const id = event.type === 'preference.set' ? ulid(time).slice(0, 10) + event.id.slice(10) : event.id;
        return { ...event, id, at: new Date(time).toISOString() };
      });
      append(emptied(project), 0, events);
      const [expected, digest] = [replayed(project), digestOf(project)];
      const placed = events.flatMap((event, n) => (places[n] ?? []).map((place) => ({ ...place, event })));
      placed.sort((a, b) => a.rank - b.rank);
      emptied(project);
      for (let slot = 0; slot < 8; slot++)
        append(
          project,
          slot,
          placed.flatMap((one) => (one.slot === slot ? one.event : [])),
        );
      const snapshot = inspectLedger(storeOf(project));
      expect(statesIn(snapshot)).toEqual({ ...expected, events: length });
      expect(snapshot.digest()).toBe(digest);
      expect(
        preferencesOf(
          preferencesIn(
            (one) => snapshot.decided(one),
            () => events.find((event) => event.person)?.person,
          ),
        ),
      ).toEqual({ exploration: 'always', debugging: 'never' });
      expect([...timeline(project)].map(({ id }) => id).sort()).toEqual(events.map(({ id }) => id).sort());
    });
    fc.assert(property, { ...SEEDED, endOnFailure: true });
  });

  it('and the digest changes when any one event is left out', () => {
    const project = projectAt(scratch());
    const digests = recorded().map((_, n) => {
      append(emptied(project), 0, recorded().toSpliced(n, 1));
      return digestOf(project);
    });
    append(emptied(project), 0, recorded());
    expect(digests).not.toContain(digestOf(project));
  });
});

describe('an updated snapshot equals a full replay', () => {
  it('in memory and through its cache, after appends, repeats, half-written lines and removed files', () => {
    const project = projectAt(scratch());
    const step = fc.record({
      kind: fc.constantFrom('next', 'next', 'next', 'next', 'repeat', 'halves', 'remove'),
      slot: fc.nat(3),
      count: fc.integer({ min: 1, max: 20 }),
    });
    const property = fc.property(fc.array(step, { minLength: 8, maxLength: 16 }), (steps) => {
      const live = storeOf(emptied(project)).snapshots.load();
      const check = () => {
        const expected = replayed(project);
        live.update();
        expect(statesIn(live)).toEqual(expected);
        expect(statesIn(currentSnapshot(project))).toEqual(expected);
      };
      let written = 0;
      for (const { kind, slot, count } of steps) {
        if (kind === 'remove') rmSync(pathOf(project, slot), { force: true });
        else if (kind === 'repeat') append(project, slot, recorded().slice(count, count * 2));
        else if (kind === 'next') {
          append(project, slot, recorded().slice(written, written + count));
          written += count;
        } else {
          const { text } = encodeLines(
            recorded()
              .slice(written, ++written)
              .filter((event) => !isDecision(event)),
          );
          appendFileSync(pathOf(project, slot), text.slice(0, -count));
          check();
          appendFileSync(pathOf(project, slot), text.slice(-count));
        }
        check();
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 20, endOnFailure: true });
  });

  it('when it is saved and loaded after every event', () => {
    const project = emptied(projectAt(scratch()));
    for (const event of recorded()) {
      append(project, 0, [event]);
      expect(statesIn(currentSnapshot(project)), event.type).toEqual(replayed(project));
    }
  });

  it('when old sessions resume among more sessions than it holds open', () => {
    const project = emptied(projectAt(scratch()));
    const script = recorded().filter((event) => event.session === 'No');
    const part = (sessions: number[], from: number, to: number) =>
      sessions.flatMap((n) =>
        script.slice(from, to).map((event) => ({
          ...event,
          session: `s${n}`,
          id: event.id.slice(0, 6) + String(n * 100 + script.indexOf(event)).padStart(20, '0'),
          at: new Date(Date.UTC(2026, 0, 1 + from, 0, n)).toISOString(),
        })),
      );
    const all = Array.from({ length: 700 }, (_, n) => n);
    const live = storeOf(project).snapshots.load();
    const changes = [
      () => append(project, 0, part(all, 0, 4)),
      () => append(project, 1, part([0, 350, 699], 4, 8)),
      () => append(project, 2, part(all, 8, 10)),
      () => writeFileSync(pathOf(project, 1), ''),
    ];
    const counts = changes.map((change) => {
      change();
      live.update();
      const expected = replayed(project);
      expect(statesIn(live)).toEqual(expected);
      expect(statesIn(currentSnapshot(project))).toEqual(expected);
      return expected.events;
    });
    expect(counts).toEqual([2800, 2812, 4212, 4200]);
  });
});
