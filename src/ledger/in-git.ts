/** What git holds of the ledger. */
import { ORCHESTRATION, type Project } from '../project/project.js';
import { gitLines } from '../support/git.js';
import { unique } from '../support/lists.js';

/** From the project's root. */
export const TRACE_PATH = `${ORCHESTRATION}/agent_trace`;

/** The largest size that each segment has at the tip of any ref or in any stash, by name. */
export function sizesInRefs(project: Project): Map<string, number> {
  const { root, prefix, repository } = project;
  const sizes = new Map<string, number>();
  if (!repository) return sizes;
  const stashes = gitLines(root, ['stash', 'list', '--format=%H']);
  // A stash's third parent holds its untracked files.
  const tips = [
    'HEAD',
    ...gitLines(root, ['for-each-ref', '--format=%(objectname)']),
    ...stashes.flatMap((id) => [id, `${id}^3`]),
  ];
  const wanted = unique(tips).map((tip) => `${tip}:${prefix}${TRACE_PATH}\n`);
  const trees = gitLines(root, ['cat-file', '--batch-check=%(objectname)'], wanted.join('')).filter((line) =>
    /^\w+$/.test(line),
  );
  if (trees.length === 0) return sizes;
  const objects = gitLines(root, ['rev-list', '--objects', '--stdin'], `${unique(trees).join('\n')}\n`);
  const blobs = objects.filter((line) => line.endsWith('.jsonl'));
  for (const line of gitLines(root, ['cat-file', '--batch-check=%(objectsize) %(rest)'], `${blobs.join('\n')}\n`)) {
    const name = line.slice(line.indexOf(' ') + 1);
    sizes.set(name, Math.max(sizes.get(name) ?? 0, Number.parseInt(line, 10) || 0));
  }
  return sizes;
}

export interface Rewrite {
  segment: string;
  /** Undefined for a change that is not committed. */
  commit: string | undefined;
  /** The blob from before the change. */
  before: string;
}

/** The first time that each segment was edited or deleted, in this branch's history or since its last commit. */
export function rewrites({ root, repository }: Project): Rewrite[] {
  if (!repository) return [];
  const raw = ['--raw', '--no-abbrev', '--no-renames', '--diff-filter=MD', `--relative`];
  const uncommitted = gitLines(root, ['diff', ...raw, 'HEAD', '--', TRACE_PATH]);
  const committed = gitLines(root, [
    'log',
    '-m',
    '--full-history',
    '--no-show-signature',
    '--format=%h',
    ...raw,
    '--',
    TRACE_PATH,
  ]);
  const earliest = new Map<string, Rewrite>();
  let commit: string | undefined;
  for (const line of [...uncommitted, ...committed]) {
    const [, before, path] = /^:\d+ \d+ (\w+) \w+ \w\t(.+\.jsonl)$/.exec(line) ?? [];
    const segment = path?.slice(TRACE_PATH.length + 1);
    if (before && segment) earliest.set(segment, { segment, commit, before });
    else if (!line.startsWith(':')) commit = line;
  }
  return [...earliest.values()];
}

/** Commits, on any ref or in any reflog, that touch these segments. */
export function commitsHolding({ root, repository }: Project, segments: readonly string[]): string[] {
  if (!repository || segments.length === 0) return [];
  const paths = segments.map((name) => `${TRACE_PATH}/${name}\n`).join('');
  const log = ['log', '--all', '--reflog', '--full-history', '--no-show-signature', '--diff-filter=AM', '--no-patch'];
  return unique(gitLines(root, [...log, '--format=%h', '--stdin'], `--\n${paths}`));
}
