import { join } from 'node:path';
import { type Decision, isDecision } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { applyPurges, type Purges, purgesIn } from './purges.js';
import { eventsIn } from './segments/read.js';
import { keptDir, listDecisionSegments } from './segments/segments.js';

export function decisionsAt(paths: readonly string[]): Decision[] {
  return paths.flatMap((path) => eventsIn(path).filter(isDecision));
}

export function decisionsIn(dir: string): Decision[] {
  return decisionsAt(listDecisionSegments(dir).map((name) => join(dir, name)));
}

/** The files of decisions made in this clone that the work tree lacks, as after a branch switch. */
export function keptOnlyDecisions(project: Project): string[] {
  const present = new Set(listDecisionSegments(project.trace));
  const kept = keptDir(project);
  return listDecisionSegments(kept).flatMap((name) => (present.has(name) ? [] : join(kept, name)));
}

/** Each once, by id. Copies differ only when one was altered; their text then picks the same copy in every clone. */
export function distinctDecisions(all: readonly Decision[]): Decision[] {
  return all
    .toSorted((a, b) => compareText(a.id, b.id) || compareText(JSON.stringify(a), JSON.stringify(b)))
    .filter((event, at, sorted) => event.id !== sorted[at - 1]?.id);
}

/** The decisions in force: the work tree's, and those made in this clone, which so outlast a branch switch. */
export function readDecisions(project: Project): { decisions: Decision[]; purges: Purges } {
  const all = [...decisionsIn(project.trace), ...decisionsAt(keptOnlyDecisions(project))];
  const purges = purgesIn(all);
  return { decisions: distinctDecisions(all.flatMap((event) => applyPurges(purges, event) ?? [])), purges };
}
