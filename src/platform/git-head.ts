/** Where a work tree stands, told without starting git where its files allow. */
import { git, gitAnswer } from './git.js';
import { indexStamp } from './git-index.js';
import { headRef, headStamp, textIn } from './git-refs.js';
import type { Repository } from './repository.js';

const detachedName = ({ gitDir, commonDir }: Repository): string => `HEAD of ${gitDir.slice(commonDir.length)}`;

/** As `branchOf`, but undefined when only git could say, and it fails. */
export function knownBranchOf(repository: Repository | undefined): string | undefined {
  if (!repository) return '';
  const head = headRef(repository);
  if (head !== '') return head;
  const rebased = ['rebase-merge', 'rebase-apply'].map((folder) => textIn(repository.gitDir, `${folder}/head-name`));
  return rebased.find((name) => name?.startsWith('refs/')) ?? detachedName(repository);
}

/** The full name of the branch that is checked out or being rebased. A detached work tree gets a name of its own. */
export function branchOf(repository: Repository | undefined): string {
  return repository ? (knownBranchOf(repository) ?? detachedName(repository)) : '';
}

/** Changes whenever git writes its index or moves `HEAD`. Undefined while git is at work on the index. */
export function checkoutStamp(repository: Repository | undefined): string | undefined {
  const index = indexStamp(repository);
  return repository && index ? `${index} ${headStamp(repository)}` : index;
}

/** Empty before the first commit, and undefined when git cannot say. */
export function headCommit({ top }: Repository): string | undefined {
  return gitAnswer(top, ['rev-parse', '-q', '--verify', 'HEAD'])?.trim();
}

export function isInHistory({ top }: Repository, commit: string): boolean {
  return commit === '' || git(top, ['merge-base', '--is-ancestor', commit, 'HEAD']) !== undefined;
}
