/** The lines of segments that no commit holds, on their way into another segment. */
import type { LedgerEvent } from '../../events/types.js';
import { unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';
import { decodeLine } from '../segments/line.js';
import { bytesIn } from '../segments/read.js';

/** Enough to tell whether a piece of work is committed, and few enough for a command line. */
const MOST_PATHS = 100;

export interface MovedLine {
  text: string;
  /** A damaged line has none, and takes the time of the line before. */
  event?: LedgerEvent;
  at: string;
}

/** In order of time, each event once. */
export function linesOf(paths: readonly string[]): MovedLine[] {
  const lines = new Map<string, MovedLine>();
  for (const path of paths) {
    let at = '';
    for (const text of bytesIn(path).toString().split('\n')) {
      const line = decodeLine(text);
      const event = line?.kind === 'event' ? line.event : undefined;
      at = event?.at ?? at;
      if (line) lines.set(event ? JSON.stringify(event) : text, { text: text.trim(), event, at });
    }
  }
  return [...lines.values()].sort((a, b) => compareText(a.at, b.at));
}

/** The latest files that these lines record a change to. */
export function changedIn(lines: readonly MovedLine[]): string[] {
  const paths = lines.flatMap(({ event }) => {
    if (event?.type === 'tool.completed') return event.changes?.map(({ path }) => path) ?? [];
    return event?.type === 'tool.requested' && /^(edit|write)$/.test(event.kind) ? (event.files ?? []) : [];
  });
  return unique(paths.reverse()).slice(0, MOST_PATHS);
}
