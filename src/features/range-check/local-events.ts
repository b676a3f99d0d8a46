/** The events of a range's work that this clone holds and its commits lack. */
import type { LedgerEvent } from '../../events/types.js';
import { git, gitLines } from '../../platform/git.js';
import { branchOf } from '../../platform/git-head.js';
import { isLocalOnly } from '../../platform/local-only.js';
import type { Project } from '../../platform/project.js';
import { uncommittedEvents } from '../../store/index.js';
import { commitOf } from './revisions.js';
import { type Target, TRUNKS } from './target.js';

/**
 * A ledger that is never committed holds every branch's events. Leaves out those of a branch whose work the
 * head lacks, and those from before the base, unless they are of the head's own branch, which may have been rebased.
 */
function ofThisWork(project: Project, events: readonly LedgerEvent[], base: string, head: string): LedgerEvent[] {
  const branches = (flag: string): string[] =>
    gitLines(project.root, ['for-each-ref', '--format=%(refname:lstrip=2)', flag, 'refs/heads']).filter(
      (name) => !TRUNKS.includes(name),
    );
  const [elsewhere, own] = [branches(`--no-merged=${head}`), branches(`--points-at=${head}`)];
  const seconds =
    commitOf(project, base) && git(project.root, ['log', '-1', '--no-show-signature', '--format=%ct', base]);
  const since = new Date(Number(seconds ?? 0) * 1000).toISOString();
  const entered = new Map<string | undefined, string | undefined>();
  return events.filter((event) => {
    if (event.type === 'branch.entered') entered.set(event.session, event.branch);
    const branch = entered.get(event.session) ?? '';
    return own.includes(branch) || (event.at >= since && !elsewhere.includes(branch));
  });
}

export function localEvents(project: Project, { range, isCheckedOut }: Target): LedgerEvent[] {
  const isPrivate = isLocalOnly(project);
  // During a merge, the work tree has the other side's segments too.
  const commits = range ? [range.head, ...(isCheckedOut && commitOf(project, 'MERGE_HEAD') ? ['MERGE_HEAD'] : [])] : [];
  const branches = isCheckedOut
    ? [branchOf(project.repository)]
    : gitLines(project.root, ['for-each-ref', '--format=%(refname)', `--points-at=${range?.head}`, 'refs/heads']);
  const events = uncommittedEvents(project, { commits, branches, inWorkTree: isCheckedOut || isPrivate });
  return range && isPrivate ? ofThisWork(project, events, range.base, range.head) : events;
}
