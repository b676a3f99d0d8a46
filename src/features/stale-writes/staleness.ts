import type { Actor, FileMemory } from '../../engine/workspace/workspace.js';
import { pushCapped } from '../../platform/lists.js';

const REMEMBERED_READERS = 64;
const REMEMBERED_WRITES = 8;

type Write = FileMemory['writes'][number];

const isSame = (a: Actor, b: Actor): boolean => a.session === b.session && a.agent === b.agent;

export interface Attempt {
  /** The file as it is now. */
  hash: string;
  /** The write would replace all of it. */
  whole: boolean;
  /** When the writer's session began. */
  sinceMs: number;
  /** Writes that this one builds on without harm. */
  isSpared(write: Write): boolean;
}

/**
 * Why `me` must read the file before writing it, if so. Another agent's change stops any write. A change by a
 * person, a formatter or a command stops only a whole-file write, since a targeted edit leaves it in place.
 */
export function staleness(
  memory: FileMemory,
  me: Actor,
  attempt: Attempt,
): { writer?: Write; everSeen: boolean } | undefined {
  const seen = memory.seen.find((sight) => isSame(sight, me));
  if (seen?.hash === attempt.hash) return undefined;
  const isUnseen = (write: Write): boolean => (seen ? write.revision > seen.revision : write.atMs >= attempt.sinceMs);
  const writer = memory.writes.findLast((write) => !isSame(write, me) && isUnseen(write) && !attempt.isSpared(write));
  const stale = seen ? writer !== undefined || attempt.whole : writer !== undefined && attempt.whole;
  return stale ? { writer, everSeen: seen !== undefined } : undefined;
}

export function withSight(memory: FileMemory, me: Actor, hash: string): void {
  memory.seen = memory.seen.filter((sight) => !isSame(sight, me));
  pushCapped(
    memory.seen,
    { session: me.session, agent: me.agent, hash, revision: memory.revision },
    REMEMBERED_READERS,
  );
}

/** `builtOn` is what a targeted edit found. If the agent had not seen that, it has not seen the result either. */
export function withWrite(memory: FileMemory, write: Omit<Write, 'revision'>, builtOn: string | undefined): void {
  const seen = memory.seen.find((sight) => isSame(sight, write));
  pushCapped(memory.writes, { ...write, revision: ++memory.revision }, REMEMBERED_WRITES);
  if (!seen || !builtOn || seen.hash === builtOn) withSight(memory, write, write.hash ?? '');
}

/** Formatting is nobody's work, so it stops no other agent. Whoever ran it on what they had seen is still up to date. */
export function withFormatting(memory: FileMemory, run: Actor & { hash?: string }, found: string | undefined): void {
  const seen = memory.seen.find((sight) => isSame(sight, run));
  if (seen && run.hash && seen.hash === found) seen.hash = run.hash;
}

/**
 * What an agent's own command makes of a file that it had seen needs no second look. A stash is the exception when
 * it brings back a change that the agent had not seen before it went in.
 */
export function withOwnCommand(
  memory: FileMemory,
  me: Actor,
  change: { found: string; left: string },
  stashes: boolean,
): void {
  const seen = memory.seen.find((sight) => isSame(sight, me));
  if (!seen) return;
  if (stashes && seen.hash !== change.found) seen.stashedUnseen = true;
  if (seen.hash === change.found && !(stashes && seen.stashedUnseen)) seen.hash = change.left;
}
