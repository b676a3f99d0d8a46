import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCompleted } from '../../events/types.js';
import type { CheckRun } from '../../events/values.js';
import { gitLines } from '../../platform/git.js';
import type { Project } from '../../platform/project.js';
import { read } from '../../store/index.js';
import { RangeFinder } from './locate-range.js';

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

function originOf(
  { session, intent, model, agent, at, id }: ToolCompleted,
  started: { host: string; model?: string } | undefined,
): Origin {
  return {
    session,
    intent: intent ?? null,
    host: started?.host ?? null,
    model: model ?? started?.model ?? null,
    agent: agent ?? null,
    at,
    event: id,
    check: null,
  };
}

function grouped(origins: readonly (Origin | undefined)[]): Attribution[] {
  const ranges: Attribution[] = [];
  origins.forEach((origin, index) => {
    const last = ranges.at(-1);
    if (last && origin && origin === origins[index - 1]) last.endLine = index + 1;
    else if (origin) ranges.push({ startLine: index + 1, endLine: index + 1, ...origin });
  });
  return ranges;
}

/**
 * Who wrote each line, going by content and not by commits, so it survives rebases, squashes and fresh clones.
 * The latest write of a line wins. Lines that no write explains are left out.
 */
export function blame(project: Project, { path, hash, lines }: Subject): Attribution[] {
  const names = new Set([
    path,
    ...gitLines(project.root, [
      '--literal-pathspecs',
      'log',
      '--follow',
      '--relative',
      '--name-only',
      '--format=',
      '--',
      path,
    ]),
  ]);
  const gone = new Map<string, boolean>();
  // Text from a deleted file may have moved here. From one that still exists, it is a copy.
  const isGone = (other: string): boolean =>
    gone.get(other) ?? !!gone.set(other, !existsSync(join(project.root, other))).get(other);
  const finder = new RangeFinder(lines);
  const origins = new Array<Origin | undefined>(lines.length).fill(undefined);
  const sessions = new Map<string, { host: string; model?: string }>();
  const unchecked = new Map<string, Origin[]>();
  for (const event of read(project)) {
    if (event.type === 'session.started') sessions.set(event.session, { host: event.host, model: event.model });
    if (event.type !== 'tool.completed') continue;
    const written = (event.changes ?? []).flatMap((change) => {
      const isSame = change.after === hash;
      const related = change.path === path || (isGone(change.path) && (isSame || names.has(change.path)));
      if (!related && !isGone(change.path)) return [];
      return (change.ranges ?? []).flatMap((range) =>
        isSame ? [...lines.keys()].slice(range.start - 1, range.end) : finder.find(range, related),
      );
    });
    if (written.length > 0) {
      const origin = originOf(event, sessions.get(event.session));
      for (const index of written) origins[index] = origin;
      unchecked.set(event.session, [...(unchecked.get(event.session) ?? []), origin]);
    }
    const run =
      event.checks?.find(({ outcome }) => outcome === 'failed') ??
      event.checks?.find(({ outcome }) => outcome === 'passed');
    if (!run) continue;
    for (const origin of unchecked.get(event.session) ?? [])
      origin.check = { command: run.command, outcome: run.outcome };
    unchecked.delete(event.session);
  }
  return grouped(origins);
}
