/** What git holds of the ledger. */

import { InputError } from '../../platform/errors.js';
import { git, gitBytes, gitLines } from '../../platform/git.js';
import { temporaryIndex } from '../../platform/git-environment.js';
import { indexStamp } from '../../platform/git-index.js';
import { unique } from '../../platform/lists.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { isPack } from './pack-file.js';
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

/** The segments as git's index has them. */
export interface Tracking {
  /** The index's stamp from before git was asked. */
  index: string | undefined;
  /** True also when git could not say. */
  isTracked(name: string): boolean;
  /** Those that `git add` would take. */
  untracked: string[];
}

export function trackingOf({ root, repository }: Project): Tracking {
  const index = indexStamp(repository);
  // A temporary index may lack what the real one or the last commit holds, and may yet be thrown away.
  if (repository && temporaryIndex(repository)) return { index, untracked: [], isTracked: () => true };
  const listing = repository ? git(root, ['ls-files', '-z', '-t', '-co', '--exclude-standard', '--', TRACE_PATH]) : '';
  const entries = listing?.split('\0') ?? [];
  const prefix = `? ${TRACE_PATH}/`;
  const untracked = entries.filter((entry) => entry.startsWith(prefix)).map((entry) => entry.slice(prefix.length));
  const isListed = (name: string): boolean => listing?.includes(` ${TRACE_PATH}/${name}\0`) ?? true;
  return { index, untracked, isTracked: (name) => isListed(name) && !untracked.includes(name) };
}

export interface Blob {
  id: string;
  /** A path that it has had. */
  name: string;
}

/** Reads many blobs with few processes. One that git lacks is left out. */
export function* readBlobs<B extends Blob>({ root }: Project, blobs: readonly B[]): Generator<B & { bytes: Buffer }> {
  for (let from = 0; from < blobs.length; from += BLOBS_PER_READ) {
    const wanted = blobs.slice(from, from + BLOBS_PER_READ);
    const batch = gitBytes(root, ['cat-file', '--batch=%(objectsize)'], wanted.map(({ id }) => `${id}\n`).join(''));
    if (!batch) throw new InputError('git could not read the history of .orchestration; "git fsck" may say why');
    let offset = 0;
    for (const blob of wanted) {
      const start = batch.indexOf('\n', offset) + 1;
      const size = Number(batch.toString('utf8', offset, start));
      offset = Number.isNaN(size) ? start : start + size + 1;
      if (!Number.isNaN(size)) yield { ...blob, bytes: batch.subarray(start, start + size) };
    }
  }
}

/** The segments and packs of a commit, by their names in `agent_trace`. Links are left out. */
export function segmentsAt({ root }: Project, commit: string): Blob[] {
  return gitLines(root, ['ls-tree', '-r', '-z', commit, '--', TRACE_PATH]).flatMap((line) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.+)$/s.exec(line) ?? [];
    const name = path?.slice(TRACE_PATH.length + 1) ?? '';
    return id && isSegment(name) ? [{ id, name }] : [];
  });
}

const isSegment = (name: string): boolean => /\.jsonl(\.gz)?$/.test(name) && name !== VIEW;

/** What the tips of all refs and stashes hold: the largest size of each of `names`, and every pack. Undefined when git fails. */
export function heldInRefs(
  project: Project,
  names: readonly string[],
): { sizes: Map<string, number>; packs: Blob[] } | undefined {
  const { root, prefix, repository } = project;
  const sizes = new Map<string, number>();
  if (!repository || names.length === 0) return { sizes, packs: [] };
  const refs = git(root, ['for-each-ref', '--format=%(objectname)']);
  if (refs === undefined) return undefined;
  const stashes = gitLines(root, ['stash', 'list', '--format=%H']);
  // A stash's third parent holds its untracked files.
  const tips = ['HEAD', ...refs.split('\n').filter(Boolean), ...stashes.flatMap((id) => [id, `${id}^3`])];
  const wanted = unique(tips).map((tip) => `${tip}:${prefix}${TRACE_PATH}\n`);
  const trees = gitLines(root, ['cat-file', '--batch-check=%(objectname)'], wanted.join('')).filter((line) =>
    /^\w+$/.test(line),
  );
  if (trees.length === 0) return { sizes, packs: [] };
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
  const packs = objects.filter(isPack).map((line) => line.split(' '));
  return { sizes, packs: packs.map(([id = '', name = '']) => ({ id, name })) };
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

/** The segments that some commit in a reflog added, and that `branch` has never held. */
export function committedElsewhere({ root, repository }: Project, branch: string): Set<string> {
  if (!repository) return new Set();
  const addedBy = (commits: readonly string[], input?: string): string[] =>
    gitLines(
      root,
      [
        'log',
        ...commits,
        '--full-history',
        '--no-show-signature',
        '--no-renames',
        '--relative',
        '--format=',
        '--name-only',
        '--diff-filter=A',
        '--',
        TRACE_PATH,
      ],
      input,
    ).map((path) => path.slice(TRACE_PATH.length + 1));
  const tips = ['HEAD', ...gitLines(root, ['rev-list', '--walk-reflogs', branch, '--'])];
  const here = new Set(addedBy(['--stdin'], `${tips.join('\n')}\n`));
  return new Set(addedBy(['--reflog']).filter((name) => !here.has(name)));
}

/** Git's own short form of a commit id. */
export function shortId({ root }: Project, commit: string): string {
  return gitLines(root, ['rev-parse', '--short', commit])[0] ?? commit;
}

/** A segment's blob from before it was edited or deleted. */
export interface Rewrite extends Blob {
  /** Undefined for a change that is not committed. */
  commit: string | undefined;
}

/**
 * Each time that a segment was edited or deleted, in this branch's history or since its last commit, or else in the
 * history of `head`. Oldest first.
 */
export function rewrites(project: Project, head?: string): Rewrite[] {
  if (!project.repository) return [];
  const committed = changesIn(project.root, ['--diff-filter=MDT', head ?? 'HEAD', '--', TRACE_PATH]);
  return [...(head ? [] : uncommittedChanges(project)), ...committed]
    .map(({ path, commit, before }) => ({ name: path.slice(TRACE_PATH.length + 1), commit, id: before }))
    .filter(({ name }) => isSegment(name))
    .reverse();
}

/** One version of a file of `.orchestration`. */
export interface Copy extends Blob {
  /** The commit that brought it in, if any has. */
  commit: string | undefined;
  staged: boolean;
}

/** Every version that a ref, a reflog, a stash or the index leads to. Names are from the project's root. */
export function copiesInGit({ root, repository }: Project): Copy[] {
  if (!repository) return [];
  const everywhere = ['--root', '--topo-order', '--all', '--reflog', '--diff-filter=AM', '--', ORCHESTRATION];
  const copies = new Map<string, Copy>();
  for (const { after: id, path: name, commit } of changesIn(root, everywhere)) {
    copies.set(id, { id, name, commit, staged: false });
  }
  for (const line of gitLines(root, ['ls-files', '-z', '--stage', '--', ORCHESTRATION])) {
    const [, id = '', name = ''] = /^\d+ (\w+) \d\t(.+)$/s.exec(line) ?? [];
    copies.set(id, { id, name, commit: copies.get(id)?.commit, staged: true });
  }
  return [...copies.values()];
}
