import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeTime, isValid, ulid } from 'ulid';
import { statOf, unlessMissing } from '../platform/files.js';
import { acquireLock } from '../platform/lock.js';
import { localWithoutGit, type Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';
import { plural } from '../platform/text.js';
import { everyWorkTree } from '../platform/work-trees.js';
import { dropCaches } from './cache/drop.js';
import { decisionsIn, readDecisions } from './decisions.js';
import type { Purges } from './purges.js';
import { stampOf } from './purges.js';
import { sizesInRefs } from './segments/in-git.js';
import { linkIntoWorkTree } from './segments/publish.js';
import { eventsIn } from './segments/read.js';
import { scrubSegment, scrubView } from './segments/scrub.js';
import { DECISIONS, keptDir, listDecisionSegments, listSegments } from './segments/segments.js';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const LOCK_WAIT_MS = 1000;

/** The old name would break `git stash pop` or a checkout that brings the file back. The new one sorts beside it. */
function relink(project: Project, name: string, purges: Purges): number {
  const [folder, id = ''] = name.replace(/\.jsonl$/, '').split('/');
  const fresh = `${folder}/${ulid(isValid(id) ? decodeTime(id) : Date.now())}.jsonl`;
  const kept = keptDir(project);
  // It is gone if another work tree has just rescued it, or if all of it was purged.
  unlessMissing(() => renameSync(join(kept, name), join(kept, fresh)));
  if (purges.size > 0) scrubSegment(join(kept, fresh), purges);
  if (!existsSync(join(kept, fresh))) return 0;
  linkIntoWorkTree(project, fresh);
  return eventsIn(join(kept, fresh)).length;
}

function lackingDecisions(project: Project): string[] {
  const held = new Set(decisionsIn(project.trace).map(({ id }) => id));
  const kept = keptDir(project);
  return listDecisionSegments(kept).filter((name) => eventsIn(join(kept, name)).some(({ id }) => !held.has(id)));
}

/** After `git init`, moves what was kept inside the project to where git cannot clean it away. */
export function adoptLocalState(project: Project): void {
  const old = localWithoutGit(project.dir);
  if (!project.repository || !existsSync(old)) return;
  for (const name of ['kept', 'installed', 'disabled']) {
    const options = { recursive: true, force: false, preserveTimestamps: true };
    unlessMissing(() => cpSync(join(old, name), join(project.common, name), options));
  }
  rmSync(old, { recursive: true, force: true });
}

/** A purge that arrived by a pull has not reached this work tree's view and caches. */
function catchUpWith(project: Project, purges: Purges): void {
  const mark = join(project.local, 'purges');
  const stamp = stampOf(purges);
  if (readState(mark, (held) => held.stamp === stamp)) return;
  scrubView(project, purges);
  const release = acquireLock(project.local, LOCK_WAIT_MS);
  if (!release) return;
  try {
    dropCaches(project.local);
    tryWriteState(mark, { stamp });
  } finally {
    release();
  }
}

/**
 * Puts back what git removed from the work tree and holds nowhere else: after `clean`, `reset --hard`, a dropped
 * stash or a deleted branch. Decisions come back whenever the work tree lacks them. Gives the number of events.
 */
export function rescue(project: Project, enabled: boolean): number {
  adoptLocalState(project);
  const kept = keptDir(project);
  const trees = everyWorkTree(project);
  const { purges } = readDecisions(project);
  if (purges.size > 0) catchUpWith(project, purges);
  const sizeOf = (name: string): number => statOf(join(kept, name))?.size ?? 0;
  const inWorkTree = (name: string, size: number = sizeOf(name)): boolean =>
    size === 0 || trees.some(({ trace }) => (statOf(`${trace}/${name}`)?.size ?? 0) >= size);

  const absent: string[] = [];
  for (const name of listSegments(kept).segments) {
    // `join` would take longer than the look itself.
    const stats = statOf(`${kept}/${name}`);
    if (!stats) continue;
    // Git replaced the work tree's file, perhaps with a purged one, and this link still has the old text.
    if (purges.size > 0 && stats.nlink === 1) scrubSegment(join(kept, name), purges);
    if (name.startsWith(DECISIONS)) continue;
    if (Date.now() - stats.mtimeMs > KEEP_MS) rmSync(join(kept, name), { force: true });
    else if (!inWorkTree(name, stats.size)) absent.push(name);
  }
  if (!enabled) return 0;
  const inRefs = absent.length > 0 ? sizesInRefs(project, absent) : new Map<string, number>();
  const lost = absent.filter((name) => (inRefs.get(name) ?? 0) < sizeOf(name));
  if (lost.length === 0 && lackingDecisions(project).length === 0) return 0;

  const release = acquireLock(project.local, LOCK_WAIT_MS);
  if (!release) return 0;
  try {
    let events = 0;
    for (const name of lackingDecisions(project)) events += relink(project, name, purges);
    for (const name of lost) if (!inWorkTree(name)) events += relink(project, name, purges);
    return events;
  } finally {
    release();
  }
}

export function describeRescue(events: number): string {
  return `put back ${plural(events, 'ledger event')} that git had taken out of the work tree (a reset, a clean, a revert or another branch). "ledger.rescue": false in hook_registry.json stops this.`;
}
