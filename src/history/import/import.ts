import { ulid } from 'ulid';
import type { SessionEvent } from '../../events/types.js';
import type { Project } from '../../platform/project.js';
import { markStale } from '../../store/cache/sessions.js';
import { encodeLines } from '../../store/segments/line.js';
import { publishSegment } from '../../store/segments/publish.js';
import { appendToView, mayAppendToView } from '../../store/segments/view.js';
import type { Recording } from './discover.js';
import { Known } from './known.js';
import { playBack, type Stage } from './playback.js';
import type { Tally } from './transcript-file.js';

const SEGMENT_BYTES = 4 * 1024 * 1024;

export interface Imported {
  /** Those that gained an event. */
  sessions: number;
  events: number;
  calls: number;
  /** Calls that the ledger had already, or has had purged. */
  knownCalls: number;
}

/** Closed segments, which need no lock. One holds a single month, so that it lies in that month's folder. */
class Segments {
  private text = '';
  private hash: string | undefined;
  private firstAt = '';

  constructor(private readonly project: Project) {}

  add(event: SessionEvent): void {
    if (this.text.length >= SEGMENT_BYTES || event.at.slice(0, 7) > this.firstAt.slice(0, 7)) this.close();
    const { text, hash } = encodeLines([event], this.hash);
    this.firstAt ||= event.at;
    this.text += text;
    this.hash = hash;
  }

  close(): void {
    const { project, text, firstAt } = this;
    if (text === '') return;
    publishSegment(project, `${firstAt.slice(0, 7)}/${ulid(Date.parse(firstAt))}.jsonl`, text);
    if (mayAppendToView(project)) appendToView(project, text);
    this.text = '';
    this.hash = undefined;
    this.firstAt = '';
  }
}

/** Adds what the ledger lacks. An import that is cut short leaves whole segments, and the next one goes on from them. */
export async function importRecordings(
  project: Project,
  recordings: readonly Recording[],
  stage: Stage,
  { tally, dryRun }: { tally: Tally; dryRun: boolean },
): Promise<Imported> {
  const known = new Known(project);
  const segments = dryRun ? undefined : new Segments(project);
  const sessions = new Set<string>();
  const counts = { events: 0, calls: 0, knownCalls: 0 };
  for (const recording of recordings) {
    for await (const { events } of playBack(recording, stage, tally)) {
      for (const event of events) {
        const fresh = known.admit(event, recording.reader.idsDifferFromHooks);
        if (event.type === 'tool.requested') counts[fresh ? 'calls' : 'knownCalls']++;
        if (!fresh) continue;
        segments?.add(fresh);
        sessions.add(fresh.session);
        counts.events++;
      }
    }
    // A segment to a session keeps the ledger's files in the order of their events.
    segments?.close();
  }
  // A session that is still running must number its next event after these.
  if (!dryRun) for (const session of sessions) markStale(project, session);
  return { sessions: sessions.size, ...counts };
}
