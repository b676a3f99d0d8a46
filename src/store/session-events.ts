import { readFileSync } from 'node:fs';
import { bySequence } from '../events/order.js';
import { isDecision, type SessionEvent } from '../events/types.js';
import { statOf, unlessMissing } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { readDecisions } from './decisions.js';
import { applyPurges } from './purges.js';
import { decodeLine } from './segments/line.js';
import { keptDir, listSegments } from './segments/segments.js';

/** How much is searched for a session that its host calls new, which has events only if an id was used twice. */
const GLANCE = { segments: 50, bytes: 1024 * 1024 };

function newestOf(project: Project): string[] {
  let budget = GLANCE.bytes;
  const names = listSegments(project.trace).segments.slice(-GLANCE.segments).reverse();
  return names
    .map((name) => `${project.trace}/${name}`)
    .filter((path) => {
      budget -= statOf(path)?.size ?? 0;
      return budget >= 0;
    });
}

function allOf(project: Project): string[] {
  return [project.trace, keptDir(project)].flatMap((dir) => listSegments(dir).segments.map((name) => `${dir}/${name}`));
}

/**
 * A session's events in its own order, for when its cache is gone. Those that this clone wrote on another branch
 * count too, since a checkout does not end a session. Only lines that hold the session's id are parsed.
 */
export function eventsOfSession(project: Project, session: string, isNew: boolean): SessionEvent[] {
  const found = new Map<string, SessionEvent>();
  const quoted = JSON.stringify(session);
  for (const path of isNew ? newestOf(project) : allOf(project)) {
    const bytes = unlessMissing(() => readFileSync(path));
    for (const raw of bytes?.includes(quoted) ? bytes.toString().split('\n') : []) {
      const line = raw.includes(quoted) ? decodeLine(raw) : undefined;
      const event = line?.kind === 'event' ? line.event : undefined;
      if (event?.session === session && !isDecision(event) && !found.has(event.id)) found.set(event.id, event);
    }
  }
  if (found.size === 0) return [];
  const { purges } = readDecisions(project);
  return [...found.values()].flatMap((event) => applyPurges(purges, event) ?? []).sort(bySequence);
}
