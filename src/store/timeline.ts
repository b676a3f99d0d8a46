import { byTime } from '../events/order.js';
import { isDecision, type LedgerEvent } from '../events/types.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { readDecisions } from './decisions.js';
import { applyPurges, type Purges } from './purges.js';
import { isPack } from './segments/pack-file.js';
import { eventLinesIn, startOf } from './segments/read.js';
import { listSegments, pathOf } from './segments/segments.js';
import { allWaiting } from './segments/waiting.js';

/** Segments merged at once. Past it, order gives way to memory: the oldest is finished first. */
const MAX_OPEN_EVENTS = 100_000;

/** A file that has not been read, or the events of one segment. */
type Source = { at: string } & ({ path: string } | { events: LedgerEvent[] });

interface Cursor {
  events: LedgerEvent[];
  next: number;
}

const headOf = (cursor: Cursor): LedgerEvent => cursor.events[cursor.next] as LedgerEvent;
const latestFirst = (a: Source, b: Source): number => compareText(b.at, a.at);
const sourceOf = (events: LedgerEvent[]): Source[] => (events[0] ? [{ at: events[0].at, events }] : []);

/** The session events of each segment that a file holds. */
function segmentsIn(path: string, purges: Purges): LedgerEvent[][] {
  const segments: LedgerEvent[][] = [[]];
  for (const line of eventLinesIn(path)) {
    if (line.prev === undefined && isPack(path)) segments.push([]);
    const event = applyPurges(purges, line.event);
    if (event && !isDecision(event)) segments.at(-1)?.push(event);
  }
  return segments;
}

/**
 * Every sound event of the work tree and all that waits, once, by time, keeping each segment's own order.
 * Only segments that overlap are in memory.
 */
export function* timeline(project: Project): Generator<LedgerEvent> {
  const { decisions, purges } = readDecisions(project);
  const paths = [...listSegments(project).segments.map((name) => pathOf(project, name)), ...allWaiting(project)];
  const due: Source[] = [...paths.map((path) => ({ path, at: startOf(path) })), ...sourceOf(decisions.sort(byTime))];
  due.sort(latestFirst);
  const open: Cursor[] = [];
  const seen = new IdSet();
  let held = 0;
  while (open.length > 0 || due.length > 0) {
    let first = open[0];
    for (const cursor of open) if (first && byTime(headOf(cursor), headOf(first)) < 0) first = cursor;
    const next = due.at(-1);
    if (next && (!first || (next.at <= headOf(first).at && held < MAX_OPEN_EVENTS))) {
      due.pop();
      if ('events' in next) {
        held += next.events.length;
        open.push({ events: next.events, next: 0 });
      } else {
        due.push(...segmentsIn(next.path, purges).flatMap(sourceOf));
        if (isPack(next.path)) due.sort(latestFirst);
      }
    } else if (first) {
      const event = headOf(first);
      if (++first.next === first.events.length) held -= open.splice(open.indexOf(first), 1)[0]?.events.length ?? 0;
      if (seen.add(event.id)) yield event;
    }
  }
}
