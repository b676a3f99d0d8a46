import { writeFileSync } from 'node:fs';
import { replaceFile, withFile } from '../platform/files.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { Snapshot } from './cache/snapshot.js';
import { saveSnapshot } from './cache/snapshot-cache.js';
import { Problems } from './problems.js';
import { applyPurges } from './purges.js';
import { looksLikeOurs } from './segments/segments.js';
import { viewPath } from './segments/view.js';

const FLUSH_LINES = 200;

export interface Replayed {
  snapshot: Snapshot;
  problems: Problems;
}

function fold(project: Project, until: string | undefined, view?: number): Replayed {
  const snapshot = new Snapshot(project, { until });
  const problems = new Problems();
  const seen = new IdSet();
  const lines: string[] = [];
  const flush = (): void => {
    if (view !== undefined && lines.length > 0) writeFileSync(view, `${lines.splice(0).join('\n')}\n`);
  };
  snapshot.update({
    onLine(line, segment, number): void {
      problems.inspect(line, segment, number);
      if (view === undefined || line.kind !== 'event' || !seen.add(line.event.id)) return;
      const event = applyPurges(snapshot.purges, line.event);
      if (event && lines.push(event === line.event ? line.text : JSON.stringify(event)) === FLUSH_LINES) flush();
    },
  });
  flush();
  problems.addForeign(snapshot.foreign);
  return { snapshot, problems };
}

/** Folds the ledger from nothing, and writes nothing. */
export function inspectLedger(project: Project, until?: string): Replayed {
  return fold(project, until);
}

/** Folds the ledger from nothing, and rebuilds the view and the snapshot from it. */
export function rebuild(project: Project): Replayed {
  let replayed: Replayed | undefined;
  if (looksLikeOurs(viewPath(project))) {
    replaceFile(viewPath(project), (temporary) => {
      replayed = withFile(temporary, 'w', (view) => fold(project, undefined, view));
    });
  }
  replayed ??= inspectLedger(project);
  saveSnapshot(project, replayed.snapshot);
  return replayed;
}
