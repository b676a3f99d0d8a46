import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeTime, isValid, ulid } from 'ulid';
import { purgesIn } from '../events/purges.js';
import type { Project } from '../project/project.js';
import { everyWorkTree } from '../project/work-trees.js';
import { statOf } from '../support/files.js';
import { plural } from '../support/text.js';
import { decisionsIn, readDecisions } from './decisions.js';
import { sizesInRefs } from './in-git.js';
import { acquireLock } from './lock.js';
import { linkIntoWorkTree } from './publish.js';
import { eventsIn } from './read.js';
import { scrubSegment } from './scrub.js';
import { DECISIONS, keptDir, listDecisionSegments, listSegments } from './segments.js';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const LOCK_WAIT_MS = 1000;

/** The old name would break `git stash pop` or a checkout that brings the file back. The new one sorts beside it. */
function relink(project: Project, name: string): number {
  const [folder, id = ''] = name.replace(/\.jsonl$/, '').split('/');
  const fresh = `${folder}/${ulid(isValid(id) ? decodeTime(id) : Date.now())}.jsonl`;
  const kept = keptDir(project);
  renameSync(join(kept, name), join(kept, fresh));
  linkIntoWorkTree(project, fresh);
  return eventsIn(join(kept, fresh)).length;
}

function lackingDecisions(project: Project): string[] {
  const held = new Set(decisionsIn(project.trace).map(({ id }) => id));
  const kept = keptDir(project);
  return listDecisionSegments(kept).filter((name) => eventsIn(join(kept, name)).some(({ id }) => !held.has(id)));
}

/**
 * Puts back what git removed from the work tree and holds nowhere else: after `clean`, `reset --hard`, a dropped
 * stash or a deleted branch. Decisions come back whenever the work tree lacks them. Gives the number of events.
 */
export function rescue(project: Project, enabled: boolean): number {
  const kept = keptDir(project);
  const trees = everyWorkTree(project);
  const purges = purgesIn(readDecisions(project));
  const sizeOf = (name: string): number => statOf(join(kept, name))?.size ?? 0;
  const inWorkTree = (name: string, size: number = sizeOf(name)): boolean =>
    size === 0 || trees.some(({ trace }) => (statOf(join(trace, name))?.size ?? 0) >= size);

  const absent: string[] = [];
  for (const name of listSegments(kept).segments) {
    const stats = statOf(join(kept, name));
    if (!stats) continue;
    // A purge that arrived by a pull has not reached this clone's own copy.
    if (purges.size > 0 && stats.nlink === 1) scrubSegment(join(kept, name), purges);
    if (name.startsWith(DECISIONS)) continue;
    if (Date.now() - stats.mtimeMs > KEEP_MS) rmSync(join(kept, name), { force: true });
    else if (!inWorkTree(name)) absent.push(name);
  }
  if (!enabled) return 0;
  const inRefs = absent.length > 0 ? sizesInRefs(project) : new Map<string, number>();
  const lost = absent.filter((name) => (inRefs.get(name) ?? 0) < sizeOf(name));
  if (lost.length === 0 && lackingDecisions(project).length === 0) return 0;

  const release = acquireLock(project.local, LOCK_WAIT_MS);
  if (!release) return 0;
  try {
    let events = 0;
    for (const name of lackingDecisions(project)) events += relink(project, name);
    for (const name of lost) if (!inWorkTree(name)) events += relink(project, name);
    return events;
  } finally {
    release();
  }
}

export function describeRescue(events: number): string {
  return `put back ${plural(events, 'ledger event')} that git had taken out of the work tree (a reset, a clean, a revert or another branch). "ledger.rescue": false in hook_registry.json stops this.`;
}
