import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeTime, isValid, ulid } from 'ulid';
import { inFolder, namesIn, statOf, unlessMissing } from '../platform/files.js';
import { mayBeTracked } from '../platform/git.js';
import { branchOf } from '../platform/git-head.js';
import { gitObstacle } from '../platform/git-obstacle.js';
import { linkInLocal } from '../platform/links.js';
import { lazy, sumOf, unique } from '../platform/lists.js';
import { acquireLock } from '../platform/lock.js';
import { localWithoutGit, type Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';
import { plural } from '../platform/text.js';
import { everyWorkTree } from '../platform/work-trees.js';
import { withPlacement } from './append.js';
import { dropCaches } from './cache/drop.js';
import { decisionsIn, readDecisions } from './decisions.js';
import { Packed } from './packed.js';
import { type Purges, stampOf } from './purges.js';
import { committedElsewhere, heldInRefs } from './segments/in-git.js';
import { hasRoomFor, linkIntoWorkTree } from './segments/publish.js';
import { eventsIn } from './segments/read.js';
import { scrubSegment, scrubView } from './segments/scrub.js';
import { DECISIONS, keptDir, listKept, WAITING } from './segments/segments.js';
import { dropKept, notedBranch, waitingFolder, waitingFor } from './segments/waiting.js';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const LOCK_WAIT_MS = 1000;

/** Stands for a branch that is gone, and whose name is not known. */
const GONE = 'gone';

/**
 * Has a segment wait for its branch, or with none links it into the work tree. Its old name would break
 * `git stash pop` or a checkout that brings the file back. Gives the events that return to this branch.
 */
function putBack(project: Project, name: string, branch: string | undefined, purges: Purges): number {
  if (branch === undefined && !hasRoomFor(project, name)) return 0;
  const [own, id = ''] = name.replace(/\.jsonl$/, '').split('/');
  const folder = branch === undefined ? own : waitingFolder(branch);
  const fresh = `${folder}/${ulid(isValid(id) ? decodeTime(id) : Date.now())}.jsonl`;
  const [from, to] = [join(keptDir(project), name), join(keptDir(project), fresh)];
  // It is gone if another work tree has just rescued it, or if all of it was purged.
  unlessMissing(() => inFolder(to, () => renameSync(from, to)));
  dropKept(project, name);
  if (purges.size > 0) scrubSegment(to, purges);
  if (!existsSync(to)) return 0;
  if (branch === undefined) linkIntoWorkTree(project, fresh);
  return branch === undefined || waitingFor(project).includes(to) ? eventsIn(to).length : 0;
}

/** The kept decisions that the work tree lacks. A purge's record is needed on every branch, so it is `urgent`. */
function lackingDecisions(project: Project): { name: string; urgent: boolean }[] {
  const held = new Set([...decisionsIn(project, project.trace).values()].flat().map(({ id }) => id));
  return [...decisionsIn(project, keptDir(project))]
    .filter(([, decisions]) => decisions.some(({ id }) => !held.has(id)))
    .map(([name, decisions]) => ({ name, urgent: decisions.some(({ type }) => type === 'ledger.purged') }));
}

/** After `git init`, moves what was kept inside the project to where git cannot clean it away. */
export function adoptLocalState(project: Project): void {
  const old = localWithoutGit(project.dir);
  if (!project.repository || !existsSync(old)) return;
  // One that came by git would pass a stranger's events off as this clone's own.
  if (linkInLocal(project) || mayBeTracked(project, old)) return;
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

const sizeIn = (dir: string, name: string): number => statOf(`${dir}/${name}`)?.size ?? 0;

function isInWorkTree(trees: readonly Project[], name: string, size: number): boolean {
  return trees.some(({ trace }) => sizeIn(trace, name) >= size);
}

/** Expires old kept links, and gives the segments among the rest that no work tree holds. */
function absentSegments(project: Project, purges: Purges): string[] {
  const kept = keptDir(project);
  const trees = everyWorkTree(project);
  const names = listKept(project);
  const folders = unique(names.map((name) => name.slice(0, name.indexOf('/'))));
  const here = new Set(
    folders.flatMap((folder) => namesIn(join(project.trace, folder)).map((file) => `${folder}/${file}`)),
  );
  // While git fails nothing is rescued, so nothing expires either.
  const mayExpire = lazy(() => !gitObstacle(project.repository));
  return names.filter((name) => {
    // `join` would take longer than the look itself.
    const stats = statOf(`${kept}/${name}`);
    if (!stats) return false;
    // Git replaced the work tree's file, perhaps with a purged one, and this link still has the old text.
    if (purges.size > 0 && stats.nlink === 1) scrubSegment(join(kept, name), purges);
    if (name.startsWith(DECISIONS) || name.startsWith(WAITING) || stats.size === 0) return false;
    if (Date.now() - stats.mtimeMs > KEEP_MS && mayExpire()) {
      dropKept(project, name);
      return false;
    }
    // A second link under the same name is the same file, which spares a look at each of thousands.
    return !(stats.nlink > 1 && here.has(name)) && !isInWorkTree(trees, name, stats.size);
  });
}

/** The kept segments and decisions that no work tree, ref, stash or pack holds. */
function lostSegments(project: Project, absent: readonly string[]): string[] {
  const kept = keptDir(project);
  const decisions = lackingDecisions(project);
  const candidates = [...absent, ...decisions.flatMap(({ name, urgent }) => (urgent ? [] : name))];
  const purgeRecords = decisions.flatMap(({ name, urgent }) => (urgent ? name : []));
  const held = heldInRefs(project, candidates);
  if (!held) return purgeRecords;
  const { sizes, packs } = held;
  const packed = new Packed(project, packs);
  const lost = candidates.filter((name) => {
    if ((sizes.get(name) ?? 0) >= sizeIn(kept, name)) return false;
    if (!packed.holds(name, eventsIn(join(kept, name)))) return true;
    dropKept(project, name);
    return false;
  });
  return [...purgeRecords, ...lost];
}

/**
 * Puts back what git removed from the work tree and holds nowhere else: after `clean`, `reset --hard`, a dropped
 * stash or a deleted branch. Gives the number of events that came back to this branch.
 */
export function rescue(project: Project, enabled: boolean): number {
  adoptLocalState(project);
  const { purges } = readDecisions(project);
  if (purges.size > 0) catchUpWith(project, purges);
  const absent = absentSegments(project, purges);
  const lost = enabled ? lostSegments(project, absent) : [];
  if (lost.length === 0) return 0;
  const current = branchOf(project.repository);
  const elsewhere = committedElsewhere(project, current);
  const trees = everyWorkTree(project);
  const putBackIfLost = (name: string): number => {
    if (name.startsWith(DECISIONS)) return putBack(project, name, undefined, purges);
    if (isInWorkTree(trees, name, sizeIn(keptDir(project), name))) return 0;
    const noted = notedBranch(project, name);
    // A branch can come and go between two hooks.
    const isStray = elsewhere.has(name) && (noted ?? current) === current;
    return putBack(project, name, isStray ? GONE : noted, purges);
  };
  const events = withPlacement(project, (placement) => {
    const count = sumOf(lost, putBackIfLost);
    placement.arrange();
    return count;
  });
  return events ?? 0;
}

export function describeRescue(events: number): string {
  return `put back ${plural(events, 'ledger event')} that git had taken out of the work tree (a reset, a clean, a revert or a dropped stash). "ledger.rescue": false in hook_registry.json stops this.`;
}
