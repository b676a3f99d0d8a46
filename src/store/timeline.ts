import { join } from 'node:path';
import { byTime } from '../events/order.js';
import type { LedgerEvent } from '../events/types.js';
import { readSlice, unlessMissing } from '../platform/files.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { keptOnlyDecisions, readDecisions } from './decisions.js';
import { applyPurges } from './purges.js';
import { eventsIn } from './segments/read.js';
import { listSegments } from './segments/segments.js';

/** Segments merged at once. Past it, order gives way to memory: the oldest is finished first. */
const MAX_OPEN_EVENTS = 100_000;

interface Cursor {
  events: LedgerEvent[];
  next: number;
}

function startOf(path: string): string {
  const start = unlessMissing(() => readSlice(path, 0, 256).toString()) ?? '';
  return /"at":\s*"([^"]+)"/.exec(start)?.[1] ?? '';
}

const headOf = (cursor: Cursor): LedgerEvent => cursor.events[cursor.next] as LedgerEvent;

/** Every sound event once, by time, keeping each segment's own order. Only segments that overlap are in memory. */
export function* timeline(project: Project): Generator<LedgerEvent> {
  const inWorkTree = listSegments(project.trace).segments.map((name) => join(project.trace, name));
  const waiting = [...inWorkTree, ...keptOnlyDecisions(project)]
    .map((path) => ({ path, at: startOf(path) }))
    .sort((a, b) => compareText(b.at, a.at));
  const open: Cursor[] = [];
  const { purges } = readDecisions(project);
  const seen = new IdSet();
  let held = 0;
  while (open.length > 0 || waiting.length > 0) {
    let first = open[0];
    for (const cursor of open) if (first && byTime(headOf(cursor), headOf(first)) < 0) first = cursor;
    const due = waiting.at(-1);
    if (due && (!first || (due.at <= headOf(first).at && held < MAX_OPEN_EVENTS))) {
      const events = eventsIn(due.path).flatMap((event) => applyPurges(purges, event) ?? []);
      waiting.pop();
      held += events.length;
      if (events.length > 0) open.push({ events, next: 0 });
    } else if (first) {
      const event = headOf(first);
      if (++first.next === first.events.length) held -= open.splice(open.indexOf(first), 1)[0]?.events.length ?? 0;
      if (seen.add(event.id)) yield event;
    }
  }
}
