import { MASK } from '../analysis/secrets/mask.js';
import type { Decision, LedgerEvent, LedgerPurged } from '../events/types.js';
import { shortHash } from '../platform/sha256.js';
import { rewriteStrings } from './redact.js';

/** By event id. */
export type Purges = ReadonlyMap<string, LedgerPurged['mode']>;

/** Removal outranks masking, whichever came first. */
export function purgesIn(decisions: readonly Decision[]): Purges {
  const purges = new Map<string, LedgerPurged['mode']>();
  for (const decision of decisions) {
    if (decision.type !== 'ledger.purged') continue;
    for (const { id } of decision.events) if (purges.get(id) !== 'remove') purges.set(id, decision.mode);
  }
  return purges;
}

/** Stands for a set of purges. Whatever is cached under one stamp is void under another. */
export function stampOf(purges: Purges): string {
  return shortHash(String([...purges].sort()));
}

/** Keeps that a thing happened, and when; drops every text, path and content hash. */
export function masked<E extends LedgerEvent>(event: E): E {
  return rewriteStrings({ ...event, changes: undefined }, (text, sort) => (sort === 'name' ? text : MASK));
}

/** The same object when the event was not purged. */
export function applyPurges<E extends LedgerEvent>(purges: Purges, event: E): E | undefined {
  const mode = purges.size === 0 ? undefined : purges.get(event.id);
  if (mode === undefined) return event;
  return mode === 'mask' ? masked(event) : undefined;
}
