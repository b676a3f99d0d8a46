import { readFileSync, rmSync } from 'node:fs';
import { applyPurges, type Purges } from '../events/purges.js';
import { unlessMissing, writeAtomic } from '../support/files.js';
import { decodeLine, encodeLines, isIntact } from './line.js';

/**
 * Rewrites a closed segment without what was purged, chaining its lines anew. A line that was already altered stays
 * as it is, so that a purge cannot cover up tampering. Damaged lines that hold `leak` go. True when the file changed.
 */
export function scrubSegment(path: string, purges: Purges, leak?: string): boolean {
  const raws = unlessMissing(() => readFileSync(path, 'utf8').split('\n')) ?? [];
  let text = '';
  let hash: string | undefined;
  let changed = false;
  for (const raw of raws) {
    const line = decodeLine(raw);
    if (!line) continue;
    if (line.kind !== 'event') {
      if (leak && line.kind !== 'newer' && raw.includes(leak)) changed = true;
      else text += `${raw}\n`;
      continue;
    }
    const event = applyPurges(purges, line.event);
    const differs = event !== line.event && JSON.stringify(event) !== JSON.stringify(line.event);
    changed ||= differs;
    if (!event) continue;
    const kept =
      changed && (differs || isIntact(line)) ? encodeLines([event], hash) : { text: `${raw}\n`, hash: line.hash };
    text += kept.text;
    hash = kept.hash;
  }
  if (changed && text === '') rmSync(path, { force: true });
  else if (changed) writeAtomic(path, text);
  return changed;
}
