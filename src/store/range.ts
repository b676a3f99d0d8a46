import type { LedgerEvent } from '../events/types.js';
import { InputError } from '../platform/errors.js';
import { git, gitLines } from '../platform/git.js';
import { IdSet } from '../platform/id-set.js';
import type { Project } from '../platform/project.js';
import { compareText } from '../platform/text.js';
import { readDecisions } from './decisions.js';
import { applyPurges } from './purges.js';
import { TRACE_PATH } from './segments/in-git.js';
import { decodeLine } from './segments/line.js';
import { VIEW } from './segments/segments.js';

/** Commit ids. `base` is where `head` left the other side, as in a pull request. */
export interface GitRange {
  base: string;
  head: string;
}

/** `A..B`, `A...B`, or `A` for `A..HEAD`. */
export function resolveRange({ root }: Project, typed: string): GitRange {
  const [from, to] = typed.split(/\.{2,3}/);
  const commit = (name: string): string => {
    const id = git(root, ['rev-parse', '--verify', '-q', '--end-of-options', `${name}^{commit}`])?.trim();
    if (!id) throw new InputError(`git knows no commit "${name}"; give a range like main..HEAD`);
    return id;
  };
  const [start, head] = [commit(from || 'HEAD'), commit(to || 'HEAD')];
  return { base: git(root, ['merge-base', start, head])?.trim() ?? start, head };
}

function segmentsAt({ root }: Project, commit: string): string[] {
  const paths = gitLines(root, ['ls-tree', '-r', '-z', '--name-only', commit, '--', TRACE_PATH]);
  return paths.filter((path) => path.endsWith('.jsonl') && !path.endsWith(`/${VIEW}`));
}

function eventsAt({ root }: Project, commit: string, path: string): LedgerEvent[] {
  const lines = (git(root, ['cat-file', 'blob', `${commit}:./${path}`]) ?? '').split('\n').map(decodeLine);
  return lines.flatMap((line) => (line?.kind === 'event' ? [line.event] : []));
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
/** The first ten characters of a ULID, which a rescued copy of a segment keeps. */
const timeOf = (path: string): string => nameOf(path).slice(0, 10);

/** The events that a range's commits add, read from git, so the branch need not be checked out. */
export function* eventsOfRange(project: Project, { base, head }: GitRange): Generator<LedgerEvent> {
  const before = new Set(segmentsAt(project, base));
  const added = segmentsAt(project, head).filter((path) => !before.has(path));
  const times = new Set(added.map(timeOf));
  const { purges } = readDecisions(project);
  const seen = new IdSet();
  for (const path of before)
    if (times.has(timeOf(path))) for (const { id } of eventsAt(project, base, path)) seen.add(id);
  for (const path of added.sort((a, b) => compareText(nameOf(a), nameOf(b)))) {
    for (const stored of eventsAt(project, head, path)) {
      const event = applyPurges(purges, stored);
      if (event && seen.add(event.id)) yield event;
    }
  }
}
