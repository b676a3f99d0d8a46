import { isAbsolute } from 'node:path';
import { byTime } from '../../events/order.js';
import { type Decision, isDecision, type SessionEvent } from '../../events/types.js';
import { statOf } from '../../platform/files.js';
import { sumOf } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { compareText } from '../../platform/text.js';
import { readDecisions } from '../decisions.js';
import type { SessionFold } from '../fold.js';
import { foldDecisions } from '../fold.js';
import type { DecisionProjection, Ledger, Projections, SessionProjection } from '../projection.js';
import { applyPurges, type Purges, stampOf } from '../purges.js';
import type { DamagedLine, EventLine } from '../segments/line.js';
import { isPack } from '../segments/pack-file.js';
import { scanSegment } from '../segments/read.js';
import { listSegments, pathOf } from '../segments/segments.js';
import { waitingFor } from '../segments/waiting.js';
import { openSegment } from '../segments/writer.js';
import { type Entry, type Fetch, SessionIndex } from './session-index.js';

/** Summaries draw on this many of the latest sessions, which is also how lessons come to forget. */
export const RECENT_SESSIONS = 200;
/** Events held at once while sessions are sorted. */
const REFOLD_LINES = 100_000;

/** Opening a file costs about as much as reading this many bytes. */
const OPENING_BYTES = 2000;
/** About how much a pack grows when it is unpacked. */
const PACK_RATIO = 5;

/** How far a segment has been read. */
export interface Progress {
  size: number;
  modifiedMs: number;
  inode: number;
  offset: number;
}

export interface Saved {
  segments: [name: string, progress: Progress][];
  entries: Entry[];
  /** Stands for the purges that were in force. */
  purged: string;
  /** The segment that was being appended to. */
  open?: string;
}

export interface UpdateOptions {
  /** Sees each line that is read for the first time. */
  onLine?: (line: EventLine | DamagedLine, segment: string, number: number) => void;
  /** Of the segments read before, only the open one and this many of the newest are checked for changes. */
  recheck?: number;
  /** With more than this to read, the update throws `TooMuchToRead` before it has changed anything. */
  maxBytes?: number;
}

export class TooMuchToRead extends Error {}

export interface SnapshotOptions {
  saved?: Saved;
  fetch?: Fetch;
  /** Later events are left out. */
  until?: string;
  /** Folders, each with its slash, that hold nothing new and that `saved` leaves out. */
  settled?: readonly string[];
}

/** The work tree's ledger and what waits for its branch, folded. An update reads only what is new; from nothing, it is a replay. */
export class Snapshot implements Ledger {
  purges: Purges = new Map();
  /** When the ledger's files were last listed. */
  listedMs = 0;
  /** Whether the last update found that a segment had gone or been rewritten. */
  hasForgotten = false;
  /** The stamp of the purges. */
  purged: string;
  /** Those in force, wherever in this clone they lie. */
  private inForce: Decision[] = [];
  private open: string | undefined;
  private readonly progress: Map<string, Progress>;
  private readonly index: SessionIndex;
  private readonly until: string | undefined;
  private readonly settled: readonly string[];

  constructor(
    private readonly project: Project,
    projections: Projections,
    { saved, fetch, until, settled = [] }: SnapshotOptions = {},
  ) {
    this.progress = new Map(saved?.segments);
    this.index = new SessionIndex(projections, saved?.entries ?? [], fetch ?? (() => undefined));
    this.until = until;
    this.settled = settled;
    this.purged = saved?.purged ?? '';
    this.open = saved?.open;
  }

  /** True when anything had changed. */
  update({ onLine, recheck, maxBytes }: UpdateOptions = {}): boolean {
    const listedMs = Date.now();
    const open = openSegment(this.project);
    const segments = [...listSegments(this.project, this.settled).segments, ...waitingFor(this.project)];
    const { decisions, purges } = readDecisions(this.project);
    const purged = stampOf(purges);
    // Under other purges, all that has been read is void.
    const known = purged === this.purged ? this.progress : new Map<string, Progress>();
    const { gone, pending } = this.compare(segments, known, { recheck, maxBytes });
    const inForce = decisions.filter(({ at }) => this.until === undefined || at <= this.until);
    Object.assign(this, { listedMs, open, purges, purged, inForce, hasForgotten: gone.size > 0 });
    this.forget(gone);
    const changed = gone.size + pending.length + this.index.disordered.size > 0;
    for (const [name, progress] of pending) this.read(name, progress, onLine);
    this.refold([...this.index.disordered]);
    return changed;
  }

  latest<State>(projection: SessionProjection<State>, count?: number): State[] {
    return this.foldsOf(this.latestEntries(count)).map(({ fold }) => fold.of(projection));
  }

  decided<State>(projection: DecisionProjection<State>): State {
    return foldDecisions(projection, this.inForce);
  }

  every<State>({ name }: SessionProjection<State>): State[] {
    return this.entries().map(({ kept }) => kept[name] as State);
  }

  counts(): { events: number; sessions: number } {
    const { entries } = this.index;
    return {
      events: sumOf(entries.values(), ({ events }) => events) + this.inForce.length,
      sessions: entries.size,
    };
  }

  digest(): string {
    return this.digestOf(this.entries().sort((a, b) => compareText(a.digest, b.digest)));
  }

  /** Stands for all that a summary can be derived from. */
  latestStamp(): string {
    return this.digestOf(this.latestEntries());
  }

  /** Every session, the latest first. */
  entries(): Entry[] {
    this.index.seal();
    return [...this.index.entries.values()].sort((a, b) => byTime(b, a));
  }

  /** The latest sessions that made a call, the latest first. */
  latestEntries(count: number = RECENT_SESSIONS): Entry[] {
    return this.entries()
      .filter((entry) => entry.calls > 0)
      .slice(0, count);
  }

  foldsOf(entries: readonly Entry[]): { digest: string; fold: SessionFold }[] {
    const held = entries.map((entry) => this.index.foldOf(entry));
    const refolded = this.refold(entries.filter((_, at) => !held[at]).map((entry) => entry.session));
    return entries.flatMap(({ session, digest }, at) => {
      const fold = held[at] ?? refolded.get(session);
      return fold ? [{ digest, fold }] : [];
    });
  }

  save(): Saved {
    return { segments: [...this.progress], entries: this.entries(), purged: this.purged, open: this.open };
  }

  private digestOf(entries: readonly Entry[]): string {
    return sha256(JSON.stringify([entries.map(({ digest, events }) => [digest, events]), this.inForce]));
  }

  /** Which segments must be forgotten, and which must be read from where. */
  private compare(
    segments: readonly string[],
    known: ReadonlyMap<string, Progress>,
    { recheck = Number.POSITIVE_INFINITY, maxBytes = Number.POSITIVE_INFINITY }: UpdateOptions,
  ): { gone: Set<string>; pending: [string, Progress][] } {
    const present = new Set(segments);
    const gone = new Set([...this.progress.keys()].filter((name) => !present.has(name) || !known.has(name)));
    const pending: [string, Progress][] = [];
    let unchecked = this.progress.size - gone.size - recheck;
    let bytes = 0;
    for (const name of segments) {
      const read = known.get(name);
      const isSkipped = read && unchecked-- > 0 && name !== this.open && !isAbsolute(name);
      const stats = isSkipped ? undefined : statOf(pathOf(this.project, name));
      if (!stats || (read?.size === stats.size && read.modifiedMs === stats.mtimeMs)) continue;
      const grown = read !== undefined && read.inode === stats.ino && read.size < stats.size && !isPack(name);
      if (read && !grown) gone.add(name);
      const from = grown ? read : { offset: 0 };
      bytes += OPENING_BYTES + stats.size * (isPack(name) ? PACK_RATIO : 1) - from.offset;
      if (bytes > maxBytes) throw new TooMuchToRead();
      pending.push([name, { ...from, size: stats.size, modifiedMs: stats.mtimeMs, inode: stats.ino }]);
    }
    return { gone, pending };
  }

  /** The session's event that a line contributes, if any. */
  private admit(line: EventLine | DamagedLine): SessionEvent | undefined {
    if (line.kind !== 'event' || isDecision(line.event)) return undefined;
    return this.until !== undefined && line.event.at > this.until ? undefined : applyPurges(this.purges, line.event);
  }

  private forget(gone: ReadonlySet<string>): void {
    if (gone.size === 0) return;
    for (const name of gone) this.progress.delete(name);
    for (const entry of this.index.entries.values()) {
      if (entry.segments.some((name) => gone.has(name))) this.index.disordered.add(entry.session);
    }
  }

  private read(name: string, progress: Progress, onLine: UpdateOptions['onLine']): void {
    this.progress.set(name, progress);
    progress.offset = scanSegment(pathOf(this.project, name), progress.offset, (line, number) => {
      onLine?.(line, name, number);
      const event = this.admit(line);
      if (event) this.index.add(event, name);
    });
  }

  /** Reads `sessions` again, in batches that fit in memory. Gives the folds of as many as summaries draw on. */
  private refold(sessions: readonly string[]): Map<string, SessionFold | undefined> {
    const folds = new Map<string, SessionFold | undefined>();
    const queue = sessions.flatMap((session) => this.index.entries.get(session) ?? []);
    while (queue.length > 0) {
      let size = 1;
      for (let lines = queue[0]?.lines ?? 0; size < queue.length; size++) {
        lines += queue[size]?.lines ?? 0;
        if (lines > REFOLD_LINES) break;
      }
      for (const [session, found] of this.gather(queue.splice(0, size))) {
        this.index.refold(session, found);
        const entry = this.index.entries.get(session);
        if (entry && folds.size < RECENT_SESSIONS) folds.set(session, this.index.foldOf(entry));
      }
    }
    return folds;
  }

  private gather(batch: readonly Entry[]): Map<string, { event: SessionEvent; segment: string }[]> {
    const found = new Map(batch.map((entry) => [entry.session, [] as { event: SessionEvent; segment: string }[]]));
    for (const segment of new Set(batch.flatMap((entry) => entry.segments))) {
      if (!this.progress.has(segment) && !this.settled.some((folder) => segment.startsWith(folder))) continue;
      scanSegment(pathOf(this.project, segment), 0, (line) => {
        const event = this.admit(line);
        if (event) found.get(event.session)?.push({ event, segment });
      });
    }
    return found;
  }
}
