import { Snapshot } from './cache/snapshot.js';
import type { Ledger } from './projection.js';
import type { Store } from './store.js';

function fold({ project, projections }: Store, until?: string): Snapshot {
  const snapshot = new Snapshot(project, projections, { until });
  snapshot.update();
  return snapshot;
}

/** Folds the ledger from nothing, up to a time, and writes nothing. */
export function inspectLedger(store: Store, until?: string): Ledger {
  return fold(store, until);
}

/** Folds the ledger from nothing, and has the store and its caches go by the result. */
export function rebuild(store: Store): Ledger {
  const snapshot = store.snapshots.use(fold(store));
  store.snapshots.save(snapshot);
  return snapshot;
}
