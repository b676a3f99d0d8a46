import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { replaceFile, withFile, writeAtomic } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { applyPurges, type Purges } from '../purges.js';
import { decodeLine, encodeLines, isIntact } from './line.js';
import { compress, isPack } from './pack-file.js';
import { bytesIn, scanSegment } from './read.js';
import { gitHasView, isOurView, viewPath } from './view.js';

/**
 * Rewrites a closed segment or a pack without what was purged, chaining its lines anew. A line that was already altered stays
 * as it is, so that a purge cannot cover up tampering. Damaged lines that hold `leak` go. True when the file changed.
 */
export function scrubSegment(path: string, purges: Purges, leak?: string): boolean {
  const raws = bytesIn(path).toString().split('\n');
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
    // In a pack, another segment begins here.
    if (line.prev === undefined) hash = undefined;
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
  else if (changed) writeAtomic(path, isPack(path) ? compress(text) : text);
  return changed;
}

/** Filters the view a line at a time, since it is as large as the ledger. */
export function scrubView(project: Project, purges: Purges): void {
  const path = viewPath(project);
  if (!existsSync(path) || !isOurView(project) || gitHasView(project)) return;
  replaceFile(path, (temporary) =>
    withFile(temporary, 'w', (fd) =>
      scanSegment(path, 0, (line) => {
        if (line.kind !== 'event') return;
        const event = applyPurges(purges, line.event);
        if (event) writeFileSync(fd, `${event === line.event ? line.text : JSON.stringify(event)}\n`);
      }),
    ),
  );
}
