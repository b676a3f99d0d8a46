import { writeFileSync } from 'node:fs';
import { replaceFile, withFile } from '../platform/files.js';
import { IdSet } from '../platform/id-set.js';
import { Snapshot } from './cache/snapshot.js';
import { Problems } from './problems.js';
import type { Ledger } from './projection.js';
import { applyPurges } from './purges.js';
import { looksLikeOurs } from './segments/segments.js';
import { viewPath } from './segments/view.js';
import type { Store } from './store.js';

const FLUSH_LINES = 200;

export interface Replayed {
  ledger: Ledger;
  problems: Problems;
}

function fold({ project, projections }: Store, until?: string, view?: number): Replayed & { ledger: Snapshot } {
  const snapshot = new Snapshot(project, projections, { until });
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
  return { ledger: snapshot, problems };
}

/** Folds the ledger from nothing, up to a time, and writes nothing. */
export function inspectLedger(store: Store, until?: string): Replayed {
  return fold(store, until);
}

/** Folds the ledger from nothing, and rebuilds the view and the snapshot from it. */
export function rebuild(store: Store): Replayed {
  const path = viewPath(store.project);
  let replayed: ReturnType<typeof fold> | undefined;
  if (looksLikeOurs(path)) {
    replaceFile(path, (temporary) => {
      replayed = withFile(temporary, 'w', (view) => fold(store, undefined, view));
    });
  }
  replayed ??= fold(store);
  store.snapshots.save(store.snapshots.use(replayed.ledger));
  return replayed;
}
