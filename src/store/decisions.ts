import { join } from 'node:path';
import { type Decision, isDecision } from '../events/types.js';
import type { Project } from '../platform/project.js';
import { applyPurges, purgesIn } from './purges.js';
import { eventsIn } from './segments/read.js';
import { keptDir, listDecisionSegments } from './segments/segments.js';

export function decisionsIn(dir: string): Decision[] {
  return listDecisionSegments(dir).flatMap((name) => eventsIn(join(dir, name)).filter(isDecision));
}

/** The work tree's decisions and those made in this clone, which so outlast a branch switch. May hold duplicates. */
export function readDecisions(project: Project): Decision[] {
  const all = [...decisionsIn(project.trace), ...decisionsIn(keptDir(project))];
  const purges = purgesIn(all);
  return all.flatMap((event) => applyPurges(purges, event) ?? []);
}
