import { bySequence } from '../../events/order.js';
import type { SessionEvent } from '../../events/types.js';
import { sha256 } from '../../platform/sha256.js';
import { compareText } from '../../platform/text.js';
import { type Folded, SessionFold } from '../fold.js';
import type { Projections } from '../projection.js';

/** Sessions held in memory at once. Others shrink to their entry, and are folded again if they are needed. */
const MAX_OPEN = 300;
/** More than summaries draw on. */
const KEPT_OPEN = 240;

/** Reads a session's fold from the cache, by its digest. */
export type Fetch = (digest: string) => Folded | undefined;

/** What is kept of every session, however old. */
export interface Entry {
  session: string;
  /** The last event folded. */
  seq: number;
  id: string;
  at: string;
  /** The segments that hold its events. */
  segments: string[];
  /** Lines seen, duplicates included. */
  lines: number;
  events: number;
  calls: number;
  /** Of its fold as JSON, whose fields a trip through the cache may reorder. Empty from a change until `seal`. */
  digest: string;
  /** The states of the projections that are kept for all sessions, by name, as of `seal`. */
  kept: Record<string, unknown>;
}

function newEntry(session: string, segments: string[]): Entry {
  return { session, seq: -1, id: '', at: '', segments, lines: 0, events: 0, calls: 0, digest: '', kept: {} };
}

/**
 * Folds each session as its events stream past. Segments nearly always bring them in order; a session for which
 * they do not is marked `disordered`, to be sorted and folded again. So the result depends only on the set of events.
 */
export class SessionIndex {
  readonly entries: Map<string, Entry>;
  readonly disordered = new Set<string>();
  private readonly open = new Map<string, SessionFold>();
  private last: Entry | undefined;

  constructor(
    private readonly projections: Projections,
    entries: readonly Entry[],
    private readonly fetch: Fetch,
  ) {
    this.entries = new Map(entries.map((entry) => [entry.session, entry]));
  }

  add(event: SessionEvent, segment: string): void {
    // Looking a session up means hashing its id, which is a new string in each event.
    if (this.last?.session !== event.session) {
      this.last = this.entries.get(event.session) ?? this.restart(event.session, []);
    }
    const entry = this.last;
    entry.lines++;
    if (entry.segments.at(-1) !== segment && !entry.segments.includes(segment)) entry.segments.push(segment);
    if (this.disordered.size > 0 && this.disordered.has(entry.session)) return;
    const fold = bySequence(event, entry) > 0 ? this.foldOf(entry) : undefined;
    if (!fold) {
      this.disordered.add(entry.session);
      return;
    }
    fold.add(event);
    entry.events++;
    if (event.type === 'tool.requested') entry.calls++;
    entry.seq = event.seq;
    entry.id = event.id;
    entry.at = event.at;
    entry.digest = '';
  }

  /** Starts a session over from all its events, in any order and with any repeats. */
  refold(session: string, found: readonly { event: SessionEvent; segment: string }[]): void {
    this.last = undefined;
    this.disordered.delete(session);
    this.entries.delete(session);
    this.open.delete(session);
    if (found.length === 0) return;
    this.restart(session, [...new Set(found.map(({ segment }) => segment))]);
    const seen = new Set<string>();
    // Copies of one id differ only when one was altered; their text then picks the same copy in every clone.
    const sorted = found.toSorted(
      (a, b) => bySequence(a.event, b.event) || compareText(JSON.stringify(a.event), JSON.stringify(b.event)),
    );
    for (const { event, segment } of sorted) if (seen.size < seen.add(event.id).size) this.add(event, segment);
  }

  /** A session's fold, if it is in memory or in the cache. */
  foldOf(entry: Entry): SessionFold | undefined {
    const held = this.open.get(entry.session);
    const fetched = held || !entry.digest ? undefined : this.fetch(entry.digest);
    if (fetched) this.hold(entry.session, new SessionFold(this.projections, fetched));
    return held ?? this.open.get(entry.session);
  }

  /** Brings every entry's digest and kept states up to date. */
  seal(): void {
    const kept = this.projections.filter(({ keptForAll }) => keptForAll);
    for (const [session, fold] of this.open) {
      const entry = this.entries.get(session);
      if (!entry || entry.digest) continue;
      entry.digest = sha256(JSON.stringify(fold.folded)).slice(0, 32);
      for (const projection of kept) entry.kept[projection.name] = fold.of(projection);
    }
  }

  private restart(session: string, segments: string[]): Entry {
    const entry = newEntry(session, segments);
    this.entries.set(session, entry);
    this.hold(session, SessionFold.empty(this.projections, session));
    return entry;
  }

  private hold(session: string, fold: SessionFold): void {
    if (this.open.size >= MAX_OPEN) {
      this.seal();
      const lastAt = (id: string): string => this.entries.get(id)?.at ?? '';
      const oldest = [...this.open.keys()].sort((a, b) => compareText(lastAt(a), lastAt(b)));
      for (const id of oldest.slice(0, -KEPT_OPEN)) this.open.delete(id);
    }
    this.open.set(session, fold);
  }
}
