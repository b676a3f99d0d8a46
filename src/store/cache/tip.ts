/**
 * The newest part of a large snapshot. Lessons draw only on the latest sessions, so a hook can update this part and
 * leave the rest unread, as long as nothing has happened that touches the rest.
 */
import { basename, join } from 'node:path';
import { byTime } from '../../events/order.js';
import { RACY_MS, statOf } from '../../platform/files.js';
import { fnv } from '../../platform/fnv.js';
import type { Project } from '../../platform/project.js';
import { compareText } from '../../platform/text.js';
import { RECENT_SESSIONS, type Saved, type Snapshot } from './snapshot.js';

/** Closed segments do not change, so a hook looks only at the newest for growth. */
export const RECHECKED_SEGMENTS = 100;
/** A snapshot with fewer segments and sessions is as quick to load whole. */
const WORTH_A_TIP = 300;
/** So that a session or two may drop out of the latest. */
const SPARE_SESSIONS = 10;
/** After this many new segments and sessions, the whole snapshot catches up and gives a new tip. */
const MOST_GROWTH = 200;

export interface Tip {
  saved: Saved;
  /** The months that are left out, each with the time that its list of files last changed. */
  settled: Record<string, number>;
  /** The fingerprints of the sessions that are left out, run together. */
  older: string;
  /** The latest of them. */
  edge: { at: string; id: string } | undefined;
  mostSize: number;
}

const sizeOf = ({ segments, entries }: Saved): number => segments.length + entries.length;
const fingerprint = (session: string): string => fnv(session).toString(36);
const folderOf = (segment: string): string => segment.slice(0, segment.indexOf('/') + 1);
const changedMs = (project: Project, folder: string): number | undefined =>
  statOf(join(project.trace, folder))?.ctimeMs;

function settledMonths(project: Project, { segments, open }: Saved, listedMs: number): Tip['settled'] {
  const [months, needed] = [new Set<string>(), new Set<string>()];
  const byAge = segments.toSorted(([a], [b]) => compareText(basename(a), basename(b)));
  byAge.forEach(([name], at) => {
    const isPlain = /^\d{4}-\d\d\/[^/]+$/.test(name) && name !== open;
    (isPlain && at < segments.length - RECHECKED_SEGMENTS ? months : needed).add(folderOf(name));
  });
  const settled: Tip['settled'] = {};
  for (const month of months) {
    const time = needed.has(month) ? undefined : changedMs(project, month);
    if (time !== undefined && time < listedMs - RACY_MS) settled[month] = time;
  }
  return settled;
}

/** `listedMs` is when the snapshot last listed the ledger's files. */
export function tipOf(project: Project, whole: Saved, listedMs: number): Tip | undefined {
  if (Math.max(whole.segments.length, whole.entries.length) < WORTH_A_TIP) return undefined;
  const settled = settledMonths(project, whole, listedMs);
  const edge = whole.entries.filter(({ calls }) => calls > 0)[RECENT_SESSIONS + SPARE_SESSIONS];
  const cut = edge ? whole.entries.indexOf(edge) : whole.entries.length;
  const saved = {
    ...whole,
    segments: whole.segments.filter(([name]) => !(folderOf(name) in settled)),
    entries: whole.entries.slice(0, cut),
  };
  const older = whole.entries.slice(cut).map(({ session }) => fingerprint(session));
  return {
    saved,
    settled,
    older: older.join(''),
    edge: edge && { at: edge.at, id: edge.id },
    mostSize: sizeOf(saved) + MOST_GROWTH,
  };
}

/** Whether the tip is worth updating: no file has come to or gone from the months that it leaves out. */
export function isUsable(project: Project, { saved, settled, mostSize }: Tip): boolean {
  return sizeOf(saved) <= mostSize && Object.entries(settled).every(([month, ms]) => changedMs(project, month) === ms);
}

/** Whether `updated`, which began as `tip`, has the latest sessions just as the whole snapshot would. */
export function standsForWhole({ saved, older, edge }: Tip, updated: Snapshot): boolean {
  if (updated.hasForgotten) return false;
  if (!edge) return true;
  const known = new Set(saved.entries.map(({ session }) => session));
  const resumed = updated.entries().some(({ session }) => !known.has(session) && older.includes(fingerprint(session)));
  const last = updated.latestEntries()[RECENT_SESSIONS - 1];
  return !resumed && last !== undefined && byTime(last, edge) > 0;
}
