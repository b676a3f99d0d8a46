import { join } from 'node:path';
import { type Decision, isDecision } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { applyPurges, type Purges, purgesIn } from './purges.js';
import { type EventLine, isIntact } from './segments/line.js';
import { eventLinesIn } from './segments/read.js';
import { holdsDecisions, keptDir, listDecisionSegments } from './segments/segments.js';

/** A decision instructs every teammate's agent, so it counts only where a review sees it, and as it was written. */
export function counts(line: EventLine, segment: string): boolean {
  return !isDecision(line.event) || (holdsDecisions(segment) && isIntact(line));
}

/** By the name of their segment. `dir` is the project's `agent_trace`, or its kept links. */
export function decisionsIn(project: Project, dir: string, skips?: (name: string) => boolean): Map<string, Decision[]> {
  const read = (name: string): Decision[] =>
    eventLinesIn(join(dir, name)).flatMap((line) => (isDecision(line.event) && counts(line, name) ? line.event : []));
  const names = listDecisionSegments(project, dir).filter((name) => !skips?.(name));
  return new Map(names.map((name) => [name, read(name)]));
}

/** Each once, by id. Copies differ only when one was altered; their text then picks the same copy in every clone. */
function distinct(all: readonly Decision[]): Decision[] {
  return all
    .toSorted((a, b) => compareText(a.id, b.id) || compareText(JSON.stringify(a), JSON.stringify(b)))
    .filter((event, at, sorted) => event.id !== sorted[at - 1]?.id);
}

/** The decisions in force: the work tree's, and those made in this clone, which so outlast a branch switch. */
export function readDecisions(project: Project): { decisions: Decision[]; purges: Purges } {
  const present = decisionsIn(project, project.trace);
  const keptOnly = decisionsIn(project, keptDir(project), (name) => !!present.get(name)?.length);
  const all = [...present.values(), ...keptOnly.values()].flat();
  const purges = purgesIn(all);
  return { decisions: distinct(all.flatMap((event) => applyPurges(purges, event) ?? [])), purges };
}
