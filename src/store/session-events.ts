import { bySequence } from '../events/order.js';
import { isDecision, type SessionEvent } from '../events/types.js';
import { statOf } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { readDecisions } from './decisions.js';
import { applyPurges } from './purges.js';
import { decodeLine } from './segments/line.js';
import { isPack } from './segments/pack-file.js';
import { bytesIn } from './segments/read.js';
import { keptDir, listKept, listSegments, pathOf } from './segments/segments.js';
import { waitingFor } from './segments/waiting.js';

/** How much is searched for a session that its host calls new, which has events only if an id was used twice. */
const GLANCE = { segments: 50, bytes: 1024 * 1024 };

const inWorkTree = (project: Project): string[] => listSegments(project).segments.map((name) => pathOf(project, name));

function newestOf(project: Project): string[] {
  let budget = GLANCE.bytes;
  const paths = [...inWorkTree(project).filter((path) => !isPack(path)), ...waitingFor(project)];
  return paths
    .slice(-GLANCE.segments)
    .reverse()
    .filter((path) => {
      budget -= statOf(path)?.size ?? 0;
      return budget >= 0;
    });
}

function allOf(project: Project): string[] {
  return [...inWorkTree(project), ...listKept(project).map((name) => `${keptDir(project)}/${name}`)];
}

/**
 * A session's events in its own order, for when its cache is gone. Those that this clone wrote on another branch
 * count too, since a checkout does not end a session. Only lines that hold the session's id are parsed.
 */
export function eventsOfSession(project: Project, session: string, isNew: boolean): SessionEvent[] {
  const found = new Map<string, SessionEvent>();
  const quoted = JSON.stringify(session);
  for (const path of isNew ? newestOf(project) : allOf(project)) {
    const bytes = bytesIn(path);
    for (const raw of bytes.includes(quoted) ? bytes.toString().split('\n') : []) {
      const line = raw.includes(quoted) ? decodeLine(raw) : undefined;
      const event = line?.kind === 'event' ? line.event : undefined;
      if (event?.session === session && !isDecision(event) && !found.has(event.id)) found.set(event.id, event);
    }
  }
  if (found.size === 0) return [];
  const { purges } = readDecisions(project);
  return [...found.values()].flatMap((event) => applyPurges(purges, event) ?? []).sort(bySequence);
}
