import { join } from 'node:path';
import { applyPurges, purgesIn } from '../events/purges.js';
import { type Decision, isDecision } from '../events/types.js';
import type { Project } from '../project/project.js';
import { eventsIn } from './read.js';
import { keptDir, listDecisionSegments } from './segments.js';

export function decisionsIn(dir: string): Decision[] {
  return listDecisionSegments(dir).flatMap((name) => eventsIn(join(dir, name)).filter(isDecision));
}

/** The work tree's decisions and those made in this clone, which so outlast a branch switch. May hold duplicates. */
export function readDecisions(project: Project): Decision[] {
  const all = [...decisionsIn(project.trace), ...decisionsIn(keptDir(project))];
  const purges = purgesIn(all);
  return all.flatMap((event) => applyPurges(purges, event) ?? []);
}
