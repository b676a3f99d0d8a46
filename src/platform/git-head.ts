/** Where a work tree stands, told without starting git where its files allow. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSlice, statOf, unlessMissing } from './files.js';
import { git } from './git.js';
import { indexStamp } from './git-index.js';
import type { Repository } from './repository.js';

/** What `HEAD` holds when the refs are in a reftable. */
const REFTABLE = 'ref: refs/heads/.invalid';

function textIn({ gitDir }: Repository, name: string): string | undefined {
  return unlessMissing(() => readFileSync(join(gitDir, name), 'utf8').trim());
}

/** The full name of the branch that is checked out or being rebased. A detached work tree gets a name of its own. */
export function branchOf(repository: Repository | undefined): string {
  if (!repository) return '';
  const head = textIn(repository, 'HEAD');
  const names = [
    () =>
      head === REFTABLE ? git(repository.top, ['symbolic-ref', '-q', 'HEAD'])?.trim() : head?.replace('ref: ', ''),
    () => textIn(repository, 'rebase-merge/head-name'),
    () => textIn(repository, 'rebase-apply/head-name'),
  ];
  for (const read of names) {
    const name = read();
    if (name?.startsWith('refs/')) return name;
  }
  return `HEAD of ${repository.gitDir.slice(repository.commonDir.length)}`;
}

/** When the branch was made, to the second, or 0 if its reflog does not say. It tells a branch from an older namesake. */
export function createdMs(repository: Repository | undefined, branch: string): number {
  const start = repository && unlessMissing(() => readSlice(join(repository.commonDir, 'logs', branch), 0, 512));
  return Number(/^.*> (\d+) \S+\tbranch: Created from/.exec(String(start))?.[1] ?? 0) * 1000;
}

/** Changes whenever git writes its index or moves `HEAD`. Undefined while git is at work on the index. */
export function checkoutStamp(repository: Repository | undefined): string | undefined {
  const index = indexStamp(repository);
  if (!repository || !index) return index;
  const moved = ['HEAD', 'logs/HEAD'].map((name) => statOf(`${repository.gitDir}/${name}`));
  return `${index} ${moved.map((stats) => `${stats?.mtimeMs} ${stats?.size}`)}`;
}

/** Empty before the first commit. */
export function headCommit({ top }: Repository): string {
  return git(top, ['rev-parse', '-q', '--verify', 'HEAD'])?.trim() ?? '';
}

export function isInHistory({ top }: Repository, commit: string): boolean {
  return commit === '' || git(top, ['merge-base', '--is-ancestor', commit, 'HEAD']) !== undefined;
}
