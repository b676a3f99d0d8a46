import type { Engine } from '../../engine/engine.js';
import { working } from '../../platform/terminal.js';
import { audit, inspectLedger, isLarge, type Ledger, Problems, rebuild } from '../../store/index.js';
import { inWorker } from '../in-worker.js';

/** Folds the ledger from nothing and audits it. A large one is audited in a second thread meanwhile. */
export async function replayLedger(
  { project, store }: Engine,
  { writes, until }: { writes: boolean; until?: string },
): Promise<{ ledger: Ledger; problems: Problems }> {
  const audited = isLarge(project) ? inWorker(writes ? 'checkAndWriteView' : 'check', project) : audit(project, writes);
  const ledger = working('Reading the ledger', () => (writes ? rebuild(store) : inspectLedger(store, until)));
  return { ledger, problems: Object.assign(new Problems(), await audited) };
}
