/** What git holds of the ledger. */

import { InputError } from '../../platform/errors.js';
import { git, gitLines } from '../../platform/git.js';
import { unique } from '../../platform/lists.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { VIEW } from './segments.js';

/** Segments are at most about 4 MB, so this many fit in git's output. */
const BLOBS_PER_READ = 50;
const RAW_LOG = [
  'log',
  '-m',
  '--full-history',
  '--no-show-signature',
  '--format=%H',
  '--raw',
  '--no-abbrev',
  '--no-renames',
  '--relative',
];

/** From the project's root. */
export const TRACE_PATH = `${ORCHESTRATION}/agent_trace`;

/** The largest size that each of `names` has at the tip of any ref or in any stash. */
export function sizesInRefs(project: Project, names: readonly string[]): Map<string, number> {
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
  const measure = (lines: readonly string[]): void => {
    if (lines.length === 0) return;
    for (const line of gitLines(root, ['cat-file', '--batch-check=%(objectsize) %(rest)'], `${lines.join('\n')}\n`)) {
      const [, size, name] = /^(\d+) (.+)$/.exec(line) ?? [];
      if (name) sizes.set(name, Math.max(sizes.get(name) ?? 0, Number(size)));
    }
  };
  const distinct = unique(trees);
  const objects = gitLines(root, ['rev-list', '--objects', '--stdin'], `${distinct.join('\n')}\n`);
  measure(objects.filter((line) => line.endsWith('.jsonl')));
  // That lists a blob under one name only, and a rescued segment has had two.
  measure(names.flatMap((name) => (sizes.has(name) ? [] : distinct.map((tree) => `${tree}:${name} ${name}`))));
  return sizes;
}

interface Change {
  /** From the project's root. */
  path: string;
  commit: string | undefined;
  before: string;
  after: string;
}

/** Runs `git log` with `options`, and gives each change to a file, the newest first. */
function changesIn(root: string, options: readonly string[]): Change[] {
  let commit: string | undefined;
  return gitLines(root, [...RAW_LOG, ...options]).flatMap((line) => {
    const [, before, after, path] = /^:\d+ \d+ (\w+) (\w+) \w\t(.+)$/.exec(line) ?? [];
    if (before && after && path) return [{ path, commit, before, after }];
    commit = line;
    return [];
  });
}

/** Unlike `git diff`, `git status` can be told not to lock the index, which would fail someone else's command. */
function uncommittedChanges({ root, prefix }: Project): Omit<Change, 'after'>[] {
  const status = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=no', '--', TRACE_PATH];
  return gitLines(root, status).flatMap((line) => {
    const [, before, path] = /^1 \S+ \S+ [1-9]\d+ \d+ \d+ (\w+) \w+ (.+)$/.exec(line) ?? [];
    return before && path ? [{ path: path.slice(prefix.length), commit: undefined, before }] : [];
  });
}

/** Git's own short form of a commit id. */
export function shortId({ root }: Project, commit: string): string {
  return gitLines(root, ['rev-parse', '--short', commit])[0] ?? commit;
}

export interface Rewrite {
  segment: string;
  /** Undefined for a change that is not committed. */
  commit: string | undefined;
  /** The blob from before the change. */
  before: string;
}

/** The first time that each segment was edited or deleted, in this branch's history or since its last commit. */
export function rewrites(project: Project): Rewrite[] {
  if (!project.repository) return [];
  const committed = changesIn(project.root, ['--diff-filter=MD', '--', TRACE_PATH]);
  const earliest = new Map<string, Rewrite>();
  for (const { path, commit, before } of [...uncommittedChanges(project), ...committed]) {
    const segment = path.slice(TRACE_PATH.length + 1);
    if (segment.endsWith('.jsonl') && segment !== VIEW) earliest.set(segment, { segment, commit, before });
  }
  return [...earliest.values()];
}

/** One version of a file of `.orchestration`. */
export interface Copy {
  text: string;
  /** The commit that brought it in, if any has. */
  commit: string | undefined;
  staged: boolean;
}

/** Every version that a ref, a reflog, a stash or the index leads to, whatever it was called. */
export function* copiesInGit({ root, repository }: Project): Generator<Copy> {
  if (!repository) return;
  const staged = new Set(
    gitLines(root, ['ls-files', '--stage', '--', ORCHESTRATION]).flatMap((line) => line.split(' ')[1] ?? []),
  );
  const changes = changesIn(root, [
    '--root',
    '--topo-order',
    '--all',
    '--reflog',
    '--diff-filter=AM',
    '--',
    ORCHESTRATION,
  ]);
  const commits = new Map(changes.map(({ after, commit }) => [after, commit]));
  const blobs = unique([...commits.keys(), ...staged]);
  while (blobs.length > 0) {
    const batch = git(root, ['cat-file', '--batch'], `${blobs.splice(0, BLOBS_PER_READ).join('\n')}\n`);
    if (batch === undefined)
      throw new InputError('git could not read the history of .orchestration; "git fsck" may say why');
    const parts = batch.split(/^([0-9a-f]{40,64}) blob \d+\n/m);
    for (let at = 1; at < parts.length; at += 2) {
      const [blob = '', text = ''] = parts.slice(at, at + 2);
      yield { text, commit: commits.get(blob), staged: staged.has(blob) };
    }
  }
}
