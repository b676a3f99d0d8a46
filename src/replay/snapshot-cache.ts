import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../project/project.js';
import { namesIn } from '../support/files.js';
import { readState, tryWriteState } from '../support/state-file.js';
import type { Folded } from './session-index.js';
import { type Saved, Snapshot } from './snapshot.js';

const manifestPath = (project: Project): string => join(project.cache, 'snapshot');
/** Each file is named by the digest of its content, so processes that save at once cannot mix their states. */
const foldedDir = (project: Project): string => join(project.cache, 'folded');

/** As it was last saved, or empty. Call `update` next. */
export function loadSnapshot(project: Project): Snapshot {
  return new Snapshot(project, {
    saved: readState<Saved>(manifestPath(project)),
    fetch: ({ digest }) => (digest ? readState<Folded>(join(foldedDir(project), digest)) : undefined),
  });
}

export function saveSnapshot(project: Project, snapshot: Snapshot): void {
  const unused = new Set(namesIn(foldedDir(project)));
  for (const { digest, state, history } of snapshot.recent()) {
    if (!unused.delete(digest)) tryWriteState(join(foldedDir(project), digest), { state, history });
  }
  tryWriteState(manifestPath(project), snapshot.save());
  try {
    for (const name of unused) rmSync(join(foldedDir(project), name), { force: true });
  } catch {
    // A read-only cache stays as it is.
  }
}

/** The ledger as it is now, reading only what the cache lacks. */
export function currentSnapshot(project: Project, recheck?: number): Snapshot {
  const snapshot = loadSnapshot(project);
  if (snapshot.update({ recheck })) saveSnapshot(project, snapshot);
  return snapshot;
}
