import { linkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionEvent } from '../../src/events/types.js';
import { inFolder } from '../../src/platform/files.js';
import { lazy } from '../../src/platform/lists.js';
import { encodeLines } from '../../src/store/segments/line.js';
import { keptDir } from '../../src/store/segments/segments.js';
import { BenchProject } from './project.js';
import { Dice } from './synthetic/dice.js';
import { syntheticEvents } from './synthetic/events.js';

const EVENTS_A_SEGMENT = 200;
const DAY_MS = 24 * 60 * 60 * 1000;
/** A million events take a year. */
const MS_AN_EVENT = (365 * DAY_MS) / 1e6;

export interface Ledger {
  project: BenchProject;
  events: number;
  calls: number;
  bytes: number;
  segments: number;
}

/** As if this clone had written it: the file has its own time, and for 30 days a kept link. */
function writeSegment({ paths }: BenchProject, events: readonly SessionEvent[]): number {
  const [{ at, id }] = events;
  const name = `${at.slice(0, 7)}/${id}.jsonl`;
  const [path, kept] = [join(paths.trace, name), join(keptDir(paths), name)];
  const { text } = encodeLines(events);
  inFolder(path, () => writeFileSync(path, text));
  utimesSync(path, new Date(at), new Date(at));
  if (Date.now() - Date.parse(at) < 30 * DAY_MS) inFolder(kept, () => linkSync(path, kept));
  return Buffer.byteLength(text);
}

/** A project with a committed ledger that ends now. */
export function ledgerOf(events: number, eventsASegment = EVENTS_A_SEGMENT, msAnEvent = MS_AN_EVENT): Ledger {
  const ledger = {
    project: new BenchProject(),
    events,
    calls: 0,
    bytes: 0,
    segments: Math.floor(events / eventsASegment),
  };
  const held: SessionEvent[] = [];
  for (const event of syntheticEvents(new Dice(7), events, Date.now() - events * msAnEvent, Date.now())) {
    if (event.type === 'tool.requested') ledger.calls++;
    if (held.push(event) === eventsASegment) ledger.bytes += writeSegment(ledger.project, held.splice(0));
  }
  ledger.project.commit();
  return ledger;
}

/** Made once for all the sections that need it. */
export const millionEvents = lazy(() => ledgerOf(1_000_000));

/** Five people over three months: about 119,000 calls. Release 1 stored them in 6,700 files of 40 events. */
export const teamLedger = (eventsASegment = 40) => ledgerOf(268_000, eventsASegment, (90 * DAY_MS) / 268_000);

/** The size of that team's repository. */
export const TEAM_FILES = 500;
