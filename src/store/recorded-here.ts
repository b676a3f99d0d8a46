import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LedgerEvent } from '../events/types.js';
import { unlessMissing } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { eventsIn } from './segments/read.js';
import { keptDir, listKept } from './segments/segments.js';

/** Segments to search on each side of an event's time. Other work trees begin theirs in between. */
const MOST_SEARCHED = 10;

/** Those of the events that this clone recorded and still keeps, by id. A pull cannot add to the kept copies. */
export function eventsRecordedHere(project: Project, ids: readonly string[]): Map<string, LedgerEvent> {
  if (ids.length === 0) return new Map();
  const kept = keptDir(project);
  const segments = listKept(project);
  const near = (id: string): string[] => {
    const after = segments.findLastIndex((name) => basename(name) <= id) + 1;
    return segments.slice(Math.max(0, after - MOST_SEARCHED), after + MOST_SEARCHED);
  };
  const holdsAny = (path: string): boolean => {
    const bytes = unlessMissing(() => readFileSync(path));
    return ids.some((id) => bytes?.includes(id));
  };
  const paths = [...new Set(ids.flatMap(near))].map((name) => join(kept, name)).filter(holdsAny);
  return new Map(
    paths
      .flatMap((path) => eventsIn(path))
      .filter(({ id }) => ids.includes(id))
      .map((event) => [event.id, event]),
  );
}
