/** All that the rest of `orch` may use of the store. */

// Looking after the ledger.
export { audit, isLarge } from './audit.js';
// Reading, aggregating and appending.
export { SessionFold } from './fold.js';
export { backlogOf, bringIn } from './footprint/backlog.js';
export type { Cue } from './footprint/cue.js';
export { Journal, type Stamper } from './journal.js';
export { PACK_AFTER, pack, packable } from './pack.js';
export { PastEvents } from './past-events.js';
export { Problems } from './problems.js';
export type {
  DecisionProjection,
  Latest,
  Ledger,
  Projections,
  SessionProjection,
  SessionStates,
  Summary,
} from './projection.js';
export { type Choice, filesHolding, findToPurge, purge, type Remains } from './purge.js';
export { type GitRange, resolveRange, uncommittedEvents } from './range.js';
export { eventsRecordedHere } from './recorded-here.js';
export { storableId } from './redact.js';
export { inspectLedger, rebuild } from './replay.js';
export { describeRescue, rescue } from './rescue.js';
export { restoreDamaged } from './restore.js';
export { readBlobs, TRACE_PATH } from './segments/in-git.js';
export { VIEW } from './segments/segments.js';
export { viewPath } from './segments/view.js';
export { read, Store } from './store.js';
export { tidy } from './tidy.js';
export { verify } from './verify.js';
export { verifyRange } from './verify-range.js';
export { watchLedger } from './watch.js';
