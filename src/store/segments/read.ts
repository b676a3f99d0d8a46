import type { LedgerEvent } from '../../events/types.js';
import { isMissing } from '../../platform/errors.js';
import { chunksOf, LineSplitter } from '../../platform/lines.js';
import { type DamagedLine, decodeLine, type EventLine, MAX_LINE_BYTES } from './line.js';

/**
 * Passes each line from byte `offset` to `visit`, with its number counted from there. Gives the offset to go on
 * from, which leaves out an unfinished last line since its writer may still be at work. A missing file is empty.
 */
export function scanSegment(
  path: string,
  offset: number,
  visit: (line: EventLine | DamagedLine, number: number) => void,
): number {
  const splitter = new LineSplitter(MAX_LINE_BYTES);
  let number = 0;
  let end = offset;
  try {
    for (const chunk of chunksOf(path, offset)) {
      end += chunk.length;
      for (const raw of splitter.push(chunk)) {
        const line = decodeLine(raw);
        number++;
        if (line) visit(line, number);
      }
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const last = decodeLine(splitter.rest());
  if (last) visit(last, number + 1);
  return last?.kind === 'event' ? end : offset + splitter.consumed;
}

/** A segment's sound events, all at once. */
export function eventsIn(path: string): LedgerEvent[] {
  const events: LedgerEvent[] = [];
  scanSegment(path, 0, (line) => line.kind === 'event' && events.push(line.event));
  return events;
}
