import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import { type Latest, type Saved, Snapshot } from './snapshot.js';
import { isUsable, RECHECKED_SEGMENTS, standsForWhole, type Tip, tipOf } from './tip.js';

const manifestPath = (project: Project): string => join(project.cache, 'snapshot');
const tipPath = (project: Project): string => join(project.cache, 'tip');
/** Each file is named by the digest of its content, so processes that save at once cannot mix their states. */
const foldedDir = (project: Project): string => join(project.cache, 'folded');
const PARTS = ['state', 'history'] as const;

function restore(project: Project, saved: Saved | undefined, settled?: readonly string[]): Snapshot {
  const dir = foldedDir(project);
  return new Snapshot(project, {
    saved,
    settled,
    fetch: ({ digest }, part) => (digest ? readState(`${dir}/${digest}.${part}`) : undefined),
  });
}

/** As it was last saved, or empty. Call `update` next. */
export function loadSnapshot(project: Project): Snapshot {
  return restore(project, readState<Saved>(manifestPath(project)));
}

function saveFolded(project: Project, snapshot: Snapshot): void {
  const unused = new Set(namesIn(foldedDir(project)));
  const unsaved = snapshot.latest().filter(({ digest }) => {
    const found = PARTS.map((part) => unused.delete(`${digest}.${part}`));
    return found.includes(false);
  });
  for (const folded of snapshot.foldedOf(unsaved)) {
    for (const part of PARTS) tryWriteState(join(foldedDir(project), `${folded.digest}.${part}`), folded[part]);
  }
  try {
    for (const name of unused) rmSync(join(foldedDir(project), name), { force: true });
  } catch {
    // A read-only cache stays as it is.
  }
}

function saveTip(project: Project, snapshot: Snapshot): void {
  tryWriteState(tipPath(project), tipOf(project, snapshot.save(), snapshot.listedMs) ?? null);
}

export function saveSnapshot(project: Project, snapshot: Snapshot): void {
  saveFolded(project, snapshot);
  tryWriteState(manifestPath(project), snapshot.save());
  saveTip(project, snapshot);
}

/** The ledger as it is now, reading only what the cache lacks. */
export function currentSnapshot(project: Project): Snapshot {
  const snapshot = loadSnapshot(project);
  if (snapshot.update()) saveSnapshot(project, snapshot);
  return snapshot;
}

/** The latest sessions and the decisions, for a hook: its cost seldom depends on the size of the ledger. */
export function currentLatest(project: Project): Latest {
  const tip = readState<Tip | null>(tipPath(project));
  if (tip && isUsable(project, tip)) {
    const part = restore(project, tip.saved, Object.keys(tip.settled));
    const changed = part.update({ recheck: RECHECKED_SEGMENTS });
    if (standsForWhole(tip, part)) {
      if (changed) saveFolded(project, part);
      if (changed) tryWriteState(tipPath(project), { ...tip, saved: part.save() });
      return part;
    }
  }
  const whole = loadSnapshot(project);
  if (whole.update({ recheck: RECHECKED_SEGMENTS })) saveSnapshot(project, whole);
  else saveTip(project, whole);
  return whole;
}
