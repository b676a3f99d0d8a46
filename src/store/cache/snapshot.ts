import { join } from 'node:path';
import { byTime } from '../../events/order.js';
import { type Decision, isDecision, type LedgerEvent, type SessionEvent } from '../../events/types.js';
import type { History } from '../../features/delegation/history.js';
import { type Decisions, foldDecisions } from '../../features/delegation/preferences.js';
import { statOf } from '../../platform/files.js';
import { sumOf } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { sha256 } from '../../platform/sha256.js';
import { compareText } from '../../platform/text.js';
import { decisionsIn } from '../decisions.js';
import { applyPurges, type Purges, purgesIn } from '../purges.js';
import type { DamagedLine, EventLine } from '../segments/line.js';
import { scanSegment } from '../segments/read.js';
import { listSegments } from '../segments/segments.js';
import { openSegment } from '../segments/writer.js';
import { type Entry, type Fetch, type Folded, SessionIndex } from './session-index.js';

/** Lessons draw on this many of the latest sessions, which is also how they come to forget. */
export const RECENT_SESSIONS = 200;
/** Events held at once while sessions are sorted. */
const REFOLD_LINES = 100_000;

/** How far a segment has been read. */
export interface Progress {
  size: number;
  modifiedMs: number;
  inode: number;
  offset: number;
  decisions?: Decision[];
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
}

export interface SnapshotOptions {
  saved?: Saved;
  fetch?: Fetch;
  /** Later events are left out. */
  until?: string;
  /** Folders, each with its slash, that hold nothing new and that `saved` leaves out. */
  settled?: readonly string[];
}

/** What lessons and advice draw on. */
export type Latest = Pick<Snapshot, 'latest' | 'histories' | 'decisions'>;

/** The whole ledger, folded. An update reads only what is new; from nothing, it is a replay. */
export class Snapshot {
  foreign: string[] = [];
  purges: Purges = new Map();
  /** When the ledger's files were last listed. */
  listedMs = 0;
  /** Whether a segment that it had read has since gone or been rewritten. */
  hasForgotten = false;
  private purged: string | undefined;
  private open: string | undefined;
  private readonly progress: Map<string, Progress>;
  private readonly index: SessionIndex;
  private readonly until: string | undefined;
  private readonly settled: readonly string[];

  constructor(
    private readonly project: Project,
    { saved, fetch, until, settled = [] }: SnapshotOptions = {},
  ) {
    this.progress = new Map(saved?.segments);
    this.index = new SessionIndex(saved?.entries ?? [], fetch ?? (() => undefined));
    this.until = until;
    this.settled = settled;
    this.purged = saved?.purged;
    this.open = saved?.open;
  }

  /** True when anything had changed. */
  update({ onLine, recheck = Number.POSITIVE_INFINITY }: UpdateOptions = {}): boolean {
    const wasOpen = this.open;
    this.open = openSegment(this.project);
    this.listedMs = Date.now();
    const { segments, foreign } = listSegments(this.project.trace, this.settled);
    this.purges = purgesIn(decisionsIn(this.project.trace));
    const purged = sha256(String([...this.purges].sort()));
    if (purged !== this.purged) this.forget(new Set(this.progress.keys()));
    this.purged = purged;
    const present = new Set(segments);
    const gone = new Set([...this.progress.keys()].filter((name) => !present.has(name)));
    const pending: [string, Progress][] = [];
    this.foreign = foreign;
    let unchecked = this.progress.size - gone.size - recheck;
    for (const name of segments) {
      const known = this.progress.get(name);
      const stats = known && unchecked-- > 0 && name !== wasOpen ? undefined : statOf(`${this.project.trace}/${name}`);
      if (!stats || (known?.size === stats.size && known.modifiedMs === stats.mtimeMs)) continue;
      const grown = known !== undefined && known.inode === stats.ino && known.size < stats.size;
      if (known && !grown) gone.add(name);
      const from = grown ? known : { offset: 0 };
      pending.push([name, { ...from, size: stats.size, modifiedMs: stats.mtimeMs, inode: stats.ino }]);
    }
    this.forget(gone);
    const changed = gone.size + pending.length + this.index.disordered.size > 0;
    for (const [name, progress] of pending) this.read(name, progress, onLine);
    this.refold([...this.index.disordered]);
    return changed;
  }

  /** Every session, the latest first. */
  sessions(): Entry[] {
    this.index.seal();
    return [...this.index.entries.values()].sort((a, b) => byTime(b, a));
  }

  /** The latest sessions that made a call, the latest first. */
  latest(count: number = RECENT_SESSIONS): Entry[] {
    return this.sessions()
      .filter((entry) => entry.calls > 0)
      .slice(0, count);
  }

  /** The states of the latest sessions. */
  recent(count?: number): (Folded & { digest: string })[] {
    return this.foldedOf(this.latest(count));
  }

  /** Theirs too, without reading the rest of each state from the cache. */
  histories(): History[] {
    const held = this.latest().map((entry) => this.index.history(entry));
    return held.every((history) => history !== undefined) ? held : this.recent().map(({ history }) => history);
  }

  foldedOf(entries: readonly Entry[]): (Folded & { digest: string })[] {
    const held = entries.map((entry) => this.index.folded(entry));
    const refolded = this.refold(entries.filter((_, at) => !held[at]).map((entry) => entry.session));
    return entries.flatMap(({ session, digest }, at) => {
      const folded = held[at] ?? refolded.get(session);
      return folded ? [{ ...folded, digest }] : [];
    });
  }

  decisionEvents(): Decision[] {
    const all = [...this.progress.values()].flatMap((progress) => progress.decisions ?? []);
    all.sort((a, b) => compareText(a.id, b.id) || compareText(JSON.stringify(a), JSON.stringify(b)));
    return all.filter((event, at) => event.id !== all[at - 1]?.id);
  }

  decisions(): Decisions {
    return foldDecisions(this.decisionEvents());
  }

  eventCount(): number {
    return sumOf(this.sessions(), (entry) => entry.events) + this.decisionEvents().length;
  }

  /** Covers all projected state. Equal for equal sets of events. */
  digest(): string {
    const sessions = this.sessions().map((entry) => entry.digest);
    return sha256(JSON.stringify([sessions.sort(), this.decisionEvents().length, this.decisions()]));
  }

  save(): Saved {
    return { segments: [...this.progress], entries: this.sessions(), purged: this.purged ?? '', open: this.open };
  }

  /** The event that a line contributes, if any. */
  private admit(line: EventLine | DamagedLine): LedgerEvent | undefined {
    if (line.kind !== 'event' || (this.until !== undefined && line.event.at > this.until)) return undefined;
    return applyPurges(this.purges, line.event);
  }

  private forget(gone: ReadonlySet<string>): void {
    if (gone.size === 0) return;
    this.hasForgotten = true;
    for (const name of gone) this.progress.delete(name);
    for (const entry of this.index.entries.values()) {
      if (entry.segments.some((name) => gone.has(name))) this.index.disordered.add(entry.session);
    }
  }

  private read(name: string, progress: Progress, onLine: UpdateOptions['onLine']): void {
    this.progress.set(name, progress);
    progress.offset = scanSegment(join(this.project.trace, name), progress.offset, (line, number) => {
      onLine?.(line, name, number);
      const event = this.admit(line);
      if (!event) return;
      if (isDecision(event)) progress.decisions = [...(progress.decisions ?? []), event];
      else this.index.add(event, name);
    });
  }

  /** Reads `sessions` again, in batches that fit in memory. Gives the states of as many as lessons draw on. */
  private refold(sessions: readonly string[]): Map<string, Folded | undefined> {
    const states = new Map<string, Folded | undefined>();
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
        if (entry && states.size < RECENT_SESSIONS) states.set(session, this.index.folded(entry));
      }
    }
    return states;
  }

  private gather(batch: readonly Entry[]): Map<string, { event: SessionEvent; segment: string }[]> {
    const found = new Map(batch.map((entry) => [entry.session, [] as { event: SessionEvent; segment: string }[]]));
    for (const segment of new Set(batch.flatMap((entry) => entry.segments))) {
      if (!this.progress.has(segment) && !this.settled.some((folder) => segment.startsWith(folder))) continue;
      scanSegment(join(this.project.trace, segment), 0, (line) => {
        const event = this.admit(line);
        if (event && !isDecision(event)) found.get(event.session)?.push({ event, segment });
      });
    }
    return found;
  }
}
