import { writeFileSync } from 'node:fs';
import { replaceFile, withFile } from '../platform/files.js';
import { IdSet } from '../platform/id-set.js';
import { linksIn } from '../platform/links.js';
import type { Project } from '../platform/project.js';
import { counts, readDecisions } from './decisions.js';
import { Problems } from './problems.js';
import { applyPurges } from './purges.js';
import { isPack } from './segments/pack-file.js';
import { scanSegment } from './segments/read.js';
import { listSegments, pathOf } from './segments/segments.js';
import { isOurView, viewPath } from './segments/view.js';
import { allWaiting } from './segments/waiting.js';

const FLUSH_LINES = 200;
const LARGE_FROM_SEGMENTS = 100;
const LARGE_FROM_PACKS = 2;

function scan(project: Project, view?: number): Problems {
  const { segments, foreign } = listSegments(project);
  const { purges } = readDecisions(project);
  const problems = new Problems();
  const seen = new IdSet();
  const lines: string[] = [];
  const flush = (): void => {
    if (view !== undefined && lines.length > 0) writeFileSync(view, `${lines.splice(0).join('\n')}\n`);
  };
  for (const segment of [...segments, ...allWaiting(project)]) {
    scanSegment(pathOf(project, segment), 0, (line, number) => {
      problems.inspect(line, segment, number);
      if (view === undefined || line.kind !== 'event' || !counts(line, segment) || !seen.add(line.event.id)) return;
      const event = applyPurges(purges, line.event);
      if (event && lines.push(event === line.event ? line.text : JSON.stringify(event)) === FLUSH_LINES) flush();
    });
  }
  flush();
  problems.addStrangers(foreign, linksIn(project));
  return problems;
}

/**
 * Checks every line against its schema and its hash, and with `writesView` writes the one-file view anew. It shares
 * nothing with the fold, so a replay can run the two side by side.
 */
export function audit(project: Project, writesView: boolean): Problems {
  const path = viewPath(project);
  let problems: Problems | undefined;
  if (writesView && isOurView(project)) {
    replaceFile(path, (temporary) => {
      problems = withFile(temporary, 'w', (view) => scan(project, view));
    });
  }
  return problems ?? scan(project);
}

/** Whether an audit takes longer than it does to start a thread for it. */
export function isLarge(project: Project): boolean {
  const { segments } = listSegments(project);
  return segments.length > LARGE_FROM_SEGMENTS || segments.filter(isPack).length > LARGE_FROM_PACKS;
}
