import type { Project } from '../../platform/project.js';
import { PastEvents } from '../../store/index.js';
import type { Recording } from './discover.js';
import { Known } from './known.js';
import { type PlaybackContext, playBack } from './playback.js';
import type { Tally } from './transcript-file.js';

export interface Imported {
  /** Sessions that gained an event. */
  sessions: number;
  events: number;
  calls: number;
  /** Calls that the ledger had already, or has had purged. */
  knownCalls: number;
}

/** Adds what the ledger lacks. An import that is cut short leaves whole segments, and the next one goes on from them. */
export async function importRecordings(
  project: Project,
  recordings: readonly Recording[],
  context: PlaybackContext,
  { tally, dryRun }: { tally: Tally; dryRun: boolean },
): Promise<Imported> {
  const known = new Known(project);
  const past = dryRun ? undefined : new PastEvents(project);
  const sessions = new Set<string>();
  const counts = { events: 0, calls: 0, knownCalls: 0 };
  for (const recording of recordings) {
    for await (const { events } of playBack(recording, context, tally)) {
      for (const event of events) {
        const fresh = known.admit(event, recording.reader.idsDifferFromHooks);
        if (event.type === 'tool.requested') counts[fresh.length > 0 ? 'calls' : 'knownCalls']++;
        for (const one of fresh) past?.add(one);
        if (fresh.length > 0) sessions.add(event.session);
        counts.events += fresh.length;
      }
    }
    // One segment per session keeps the ledger's files in event order.
    past?.close();
  }
  return { sessions: sessions.size, ...counts };
}
