import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bySequence } from '../events/order.js';
import { isDecision, type SessionEvent } from '../events/types.js';
import { statOf, unlessMissing } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { decodeLine } from './segments/line.js';
import { keptDir, listSegments } from './segments/segments.js';

const MAX_SEGMENTS = 500;
const MAX_BYTES = 32 * 1024 * 1024;
/** For a session that its host calls new, which has events only if an id was used twice. */
const GLANCE_BYTES = 1024 * 1024;

function collect(dir: string, session: string, found: Map<string, SessionEvent>, maxBytes: number): void {
  let budget = maxBytes;
  for (const name of listSegments(dir).segments.slice(-MAX_SEGMENTS).reverse()) {
    const path = join(dir, name);
    budget -= statOf(path)?.size ?? 0;
    if (budget < 0) return;
    const bytes = unlessMissing(() => readFileSync(path));
    if (!bytes?.includes(session)) continue;
    for (const raw of bytes.toString().split('\n')) {
      const line = raw.includes(session) ? decodeLine(raw) : undefined;
      const event = line?.kind === 'event' ? line.event : undefined;
      if (event?.session === session && !isDecision(event)) found.set(event.id, event);
    }
  }
}

/** A session's events in order, for when its cache is gone. Only the newest segments are searched: a hook never replays. */
export function recentEventsOf(project: Project, session: string, isNew: boolean): SessionEvent[] {
  const found = new Map<string, SessionEvent>();
  collect(project.trace, session, found, isNew ? GLANCE_BYTES : MAX_BYTES);
  if (!isNew) collect(keptDir(project), session, found, MAX_BYTES);
  return [...found.values()].sort(bySequence);
}
