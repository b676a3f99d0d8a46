import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDecision, type LedgerEvent } from '../events/types.js';
import { git } from '../platform/git.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { plural } from '../platform/text.js';
import { readDecisions } from './decisions.js';
import { Problems, segmentFile } from './problems.js';
import { applyPurges, type Purges } from './purges.js';
import { type Rewrite, rewrites, shortId } from './segments/in-git.js';
import { decodeLine } from './segments/line.js';
import { eventsIn, scanSegment } from './segments/read.js';
import { listSegments } from './segments/segments.js';

/** Consecutive sequence numbers of one session, and where they begin. */
interface Run {
  from: number;
  to: number;
  segment?: string;
  line?: number;
}

class Gaps {
  private readonly runs = new Map<string, Run[]>();

  add(session: string, seq: number, segment?: string, line?: number): void {
    const runs = this.runs.get(session) ?? [];
    const last = runs.at(-1);
    if (last?.segment && last.to + 1 === seq) last.to = seq;
    else this.runs.set(session, [...runs, { from: seq, to: seq, segment, line }]);
  }

  report(problems: Problems): void {
    for (const [session, runs] of this.runs) {
      let reached = 0;
      for (const { from, to, segment, line } of runs.sort((a, b) => a.from - b.from)) {
        const missing = `session ${session} lacks ${plural(from - reached - 1, 'event')} before this one`;
        if (segment && from > reached + 1) problems.add('gap', segmentFile(segment), line, missing);
        reached = Math.max(reached, to);
      }
    }
  }
}

/** Git is the anchor: whatever a segment held when it was first committed, it must still hold, unless purged. */
function checkRewrite(
  project: Project,
  { segment, commit, before }: Rewrite,
  purges: Purges,
  problems: Problems,
): void {
  const path = join(project.trace, segment);
  const textOf = (event: LedgerEvent): string | undefined => JSON.stringify(applyPurges(purges, event));
  const held = new Set(eventsIn(path).map(textOf));
  const old = (git(project.root, ['cat-file', 'blob', before]) ?? '').split('\n').map(decodeLine);
  const at = old.findIndex((line) => line?.kind === 'event' && textOf(line.event) && !held.has(textOf(line.event)));
  if (at < 0) return;
  const by = commit ? `commit ${shortId(project, commit)}` : 'a change that is not committed';
  if (existsSync(path))
    problems.add('rewritten', segmentFile(segment), at + 1, `${by} altered or removed the event here`);
  else problems.add('deleted', segmentFile(segment), undefined, `removed by ${by}`);
}

export interface Verified {
  segments: number;
  events: number;
  problems: Problems;
}

/** Checks schemas, hash chains, sequence numbers and git's history. Writes nothing. */
export function verify(project: Project): Verified {
  const { segments, foreign } = listSegments(project.trace);
  const { decisions, purges } = readDecisions(project);
  const problems = new Problems();
  const gaps = new Gaps();
  const seen = new IdSet();
  let events = 0;
  for (const segment of segments) {
    scanSegment(join(project.trace, segment), 0, (line, number) => {
      problems.inspect(line, segment, number);
      if (line.kind !== 'event') return line.place && gaps.add(line.place.session, line.place.seq, segment, number);
      const event = applyPurges(purges, line.event);
      if (event !== line.event && JSON.stringify(event) !== JSON.stringify(line.event)) {
        problems.add('unpurged', segmentFile(segment), number, `a copy of the purged event ${line.event.id}`);
      }
      if (!event || !seen.add(event.id)) return;
      events++;
      if (!isDecision(event)) gaps.add(event.session, event.seq, segment, number);
    });
  }
  for (const { session, seq } of decisions.flatMap((one) => (one.type === 'ledger.purged' ? one.events : []))) {
    if (session && seq) gaps.add(session, seq);
  }
  gaps.report(problems);
  for (const rewrite of rewrites(project)) checkRewrite(project, rewrite, purges, problems);
  problems.addForeign(foreign);
  return { segments: segments.length, events, problems };
}
