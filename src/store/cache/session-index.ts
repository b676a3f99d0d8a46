import { evolveSession, initialSession, type SessionState } from '../../engine/session.js';
import { bySequence } from '../../events/order.js';
import type { SessionEvent } from '../../events/types.js';
import type { Acceptance } from '../../features/delegation/acceptance.js';
import { evolveHistory, type History, initialHistory } from '../../features/delegation/history.js';
import { compareText } from '../../platform/text.js';
import { digestOf } from './digest.js';

/** Sessions held in memory at once. Others shrink to their entry, and are folded again if they are needed. */
const MAX_OPEN = 300;
/** More than lessons draw on. */
const KEPT_OPEN = 240;

export interface Folded {
  state: SessionState;
  history: History;
}

/** Reads one part of a session's state from the cache. */
export type Fetch = <Part extends keyof Folded>(entry: Entry, part: Part) => Folded[Part] | undefined;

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
  /** The rest is filled in by `seal`. */
  digest: string;
  events: number;
  calls: number;
  acceptance: Acceptance;
}

function newEntry(session: string, segments: string[]): Entry {
  return { session, seq: -1, id: '', at: '', segments, lines: 0, digest: '', events: 0, calls: 0, acceptance: {} };
}

/**
 * Folds each session as its events stream past. Segments nearly always bring them in order; a session for which
 * they do not is marked `disordered`, to be sorted and folded again. So the result depends only on the set of events.
 */
export class SessionIndex {
  readonly entries: Map<string, Entry>;
  readonly disordered = new Set<string>();
  private readonly open = new Map<string, Folded>();
  private last: Entry | undefined;

  constructor(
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
    const folded = bySequence(event, entry) > 0 ? this.folded(entry) : undefined;
    if (!folded) {
      this.disordered.add(entry.session);
      return;
    }
    evolveSession(folded.state, event);
    evolveHistory(folded.history, event, folded.state);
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

  /** A session's state, if it is in memory or in the cache. */
  folded(entry: Entry): Folded | undefined {
    const held = this.open.get(entry.session);
    if (held) return held;
    const state = this.fetch(entry, 'state');
    const history = state && this.fetch(entry, 'history');
    const fetched = history && { state, history };
    if (fetched) this.hold(entry.session, fetched);
    return fetched;
  }

  history(entry: Entry): History | undefined {
    return this.open.get(entry.session)?.history ?? this.fetch(entry, 'history');
  }

  /** Brings every entry's summary up to date. */
  seal(): void {
    for (const [session, folded] of this.open) {
      const entry = this.entries.get(session);
      if (!entry || entry.digest) continue;
      const { events, calls, acceptance } = folded.history;
      Object.assign(entry, { events, calls, acceptance, digest: digestOf(folded) });
    }
  }

  private restart(session: string, segments: string[]): Entry {
    const entry = newEntry(session, segments);
    this.entries.set(session, entry);
    this.hold(session, { state: initialSession(session), history: initialHistory(session) });
    return entry;
  }

  private hold(session: string, folded: Folded): void {
    if (this.open.size >= MAX_OPEN) {
      this.seal();
      const lastAt = (id: string): string => this.entries.get(id)?.at ?? '';
      const oldest = [...this.open.keys()].sort((a, b) => compareText(lastAt(a), lastAt(b)));
      for (const id of oldest.slice(0, -KEPT_OPEN)) this.open.delete(id);
    }
    this.open.set(session, folded);
  }
}
