import { isDecision, type LedgerEvent } from '../events/types.js';
import { IdSet } from '../platform/id-set.js';
import { linksIn } from '../platform/links.js';
import { groupBy } from '../platform/lists.js';
import type { Project } from '../platform/project.js';
import { shortHash } from '../platform/sha256.js';
import { plural } from '../platform/text.js';
import { counts, readDecisions } from './decisions.js';
import { Problems, segmentFile } from './problems.js';
import { applyPurges, type Purges } from './purges.js';
import { readBlobs, rewrites, shortId } from './segments/in-git.js';
import { isIntact } from './segments/line.js';
import { isPack, monthOf } from './segments/pack-file.js';
import { eventsIn, scanBytes, scanSegment } from './segments/read.js';
import { listSegments, pathOf } from './segments/segments.js';
import { allWaiting } from './segments/waiting.js';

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

/** Stands for all that an event says, so it is the same wherever the line has moved. Undefined for a removed one. */
export function fingerprint(event: LedgerEvent, purges: Purges): string | undefined {
  const held = applyPurges(purges, event);
  return held && shortHash(JSON.stringify(held));
}

/** Git is the anchor: whatever a segment held when it was first committed, it or a pack must still hold, unless purged. */
function checkRewrites(project: Project, segments: readonly string[], purges: Purges, problems: Problems): void {
  const present = new Set(segments);
  const heldBy = (names: readonly string[]): Map<string, string | undefined> =>
    new Map(
      names.flatMap((name) => eventsIn(pathOf(project, name)).map((event) => [event.id, fingerprint(event, purges)])),
    );
  const earliest = [...groupBy(rewrites(project), ({ name }) => name).values()].flatMap((all) => all.slice(0, 1));
  for (const [month, ofMonth] of groupBy(earliest, ({ name }) => monthOf(name) ?? '')) {
    const packed = heldBy(segments.filter((name) => isPack(name) && monthOf(name) === month));
    for (const { name, commit, bytes } of readBlobs(project, ofMonth)) {
      const held = present.has(name) ? heldBy([name]) : packed;
      let lost: { id: string; number: number } | undefined;
      scanBytes(name, bytes, (line, number) => {
        const was = line.kind === 'event' && isIntact(line) && fingerprint(line.event, purges);
        if (was && held.get(line.event.id) !== was) lost ??= { id: line.event.id, number };
      });
      if (!lost) continue;
      const by = commit ? `commit ${shortId(project, commit)}` : 'a change that is not committed';
      const file = segmentFile(name);
      if (present.has(name)) problems.add('rewritten', file, lost.number, `${by} altered or removed the event here`);
      else if (held.has(lost.id)) problems.add('rewritten', file, lost.number, `${by} packed the event here, altered`);
      else problems.add('deleted', file, undefined, `removed by ${by}`);
    }
  }
}

export interface Verified {
  segments: number;
  events: number;
  problems: Problems;
}

/** Checks schemas, hash chains, sequence numbers and git's history. Writes nothing. */
export function verify(project: Project): Verified {
  const { segments, foreign } = listSegments(project);
  const { decisions, purges } = readDecisions(project);
  const problems = new Problems();
  const gaps = new Gaps();
  const seen = new IdSet();
  let events = 0;
  for (const segment of [...segments, ...allWaiting(project)]) {
    scanSegment(pathOf(project, segment), 0, (line, number) => {
      problems.inspect(line, segment, number);
      if (line.kind !== 'event') return line.place && gaps.add(line.place.session, line.place.seq, segment, number);
      const event = applyPurges(purges, line.event);
      if (event !== line.event && JSON.stringify(event) !== JSON.stringify(line.event)) {
        problems.add('unpurged', segmentFile(segment), number, `a copy of the purged event ${line.event.id}`);
      }
      if (!event || !counts(line, segment) || !seen.add(event.id)) return;
      events++;
      if (!isDecision(event)) gaps.add(event.session, event.seq, segment, number);
    });
  }
  for (const { session, seq } of decisions.flatMap((one) => (one.type === 'ledger.purged' ? one.events : []))) {
    if (session && seq) gaps.add(session, seq);
  }
  gaps.report(problems);
  checkRewrites(project, segments, purges, problems);
  problems.addStrangers(foreign, linksIn(project));
  return { segments: segments.length, events, problems };
}
