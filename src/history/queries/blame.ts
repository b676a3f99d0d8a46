import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckRun } from '../../events/values.js';
import { gitLines } from '../../platform/git.js';
import { lazy } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { read } from '../../store/index.js';
import { RangeFinder } from './locate-range.js';
import { NOBODY, ReflowFinder } from './locate-reflowed.js';
import { type Write, writesIn } from './writes.js';

/** Earlier paths of one file that are followed. */
const MAX_NAMES = 100;

export interface Origin {
  session: string;
  intent: string | null;
  host: string | null;
  model: string | null;
  agent: string | null;
  at: string;
  event: string;
  /** The first check that the session ran afterwards and that gave a verdict. */
  check: Pick<CheckRun, 'command' | 'outcome'> | null;
}

export type Attribution = { startLine: number; endLine: number } & Origin;

export interface Subject {
  path: string;
  hash: string;
  lines: string[];
}

function originOf({ event, started, check }: Write): Origin {
  const { session, intent, model, agent, at, id } = event;
  return {
    session,
    intent: intent ?? null,
    host: started?.host ?? null,
    model: model ?? started?.model ?? null,
    agent: agent ?? null,
    at,
    event: id,
    check: check ? { command: check.command, outcome: check.outcome } : null,
  };
}

function grouped(writers: readonly (Write | undefined)[]): Attribution[] {
  const ranges: Attribution[] = [];
  writers.forEach((write, index) => {
    const last = ranges.at(-1);
    if (last && write && write === writers[index - 1]) last.endLine = index + 1;
    else if (write) ranges.push({ startLine: index + 1, endLine: index + 1, ...originOf(write) });
  });
  return ranges;
}

/** The paths whose text came to be that of `known`, each with the number of the write that took it from there. */
function earlierNames(writes: readonly Write[], known: readonly string[]): Map<string, number> {
  const names = new Map(known.map((name) => [name, writes.length]));
  for (let at = writes.length - 1; at >= 0; at--)
    for (const source of [...names.keys()].flatMap((name) => writes[at]?.sourcesOf(name) ?? []))
      if (!names.has(source) && names.size < MAX_NAMES) names.set(source, at);
  return names;
}

/**
 * Who wrote each line, going by content and not by commits, so it survives rebases, squashes and fresh clones.
 * The latest write of a line wins. Lines that no write explains are left out.
 */
export function blame(project: Project, { path, hash, lines }: Subject): Attribution[] {
  const gone = new Map<string, boolean>();
  // Text from a deleted file may have moved here. From one that still exists, it is a copy.
  const isGone = (other: string): boolean =>
    gone.get(other) ?? !!gone.set(other, !existsSync(join(project.root, other))).get(other);
  const log = ['--literal-pathspecs', 'log', '--follow', '--relative', '--name-only', '--format=', '--', path];
  const writes = writesIn(read(project));
  const names = earlierNames(writes, [path, ...gitLines(project.root, log).filter(isGone)]);
  const [finder, reflowed] = [new RangeFinder(lines), new ReflowFinder(lines)];
  const exact = new Array<number>(lines.length).fill(NOBODY);
  writes.forEach((write, at) => {
    const prints = lazy(() => write.prints());
    for (const change of write.event.changes ?? []) {
      const isSame = change.after === hash;
      const related = at < (names.get(change.path) ?? 0) || (isSame && isGone(change.path));
      if (!related && !isGone(change.path)) continue;
      for (const range of write.rangesOf(change)) {
        const found = isSame ? [...lines.keys()].slice(range.start - 1, range.end) : finder.find(range, related);
        for (const index of found) exact[index] = at;
        if (!isSame) reflowed.claim(at, prints().get(range) ?? [], related);
      }
    }
  });
  return grouped(reflowed.completing(exact).map((at) => writes[at]));
}
