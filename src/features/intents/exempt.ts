/** Writes outside the scope that are no new work. */

import type { Step } from '../../engine/middleware.js';
import type { Place, Target } from '../../engine/workspace/workspace.js';
import { fileKey } from '../../platform/fnv.js';
import { commandBehind, isOnlyBy } from '../authorship/authors.js';

/** Each costs a git process or two. The rest are judged by the scope. */
const MAX_ASKED = 200;

/** Git has stopped at a conflict in the file, and cannot go on until somebody resolves it. */
export function hasConflict({ workspace: { files } }: Step, place: Place): boolean {
  const file = files?.inGit(place);
  return !!file && file.git.conflicts().includes(file.path);
}

/** The write puts back what the session itself changed, or removes a file that it made. */
function undoesOwn({ workspace: { files }, signal }: Step, target: Target): boolean {
  const { mode, moved, restoredFrom: base } = target;
  const file = files?.inGit(target);
  if (!files || !file) return false;
  if (base === '' || base === 'HEAD') return isOnlyBy(files, file, base, signal.session);
  if (mode !== 'remove' || moved) return false;
  return (
    /^(\?\?|A.| A)$/.test(file.git.status()?.get(file.path) ?? '') && isOnlyBy(files, file, 'HEAD', signal.session)
  );
}

/** Those of `targets` that would bring a change of the agent's into the work tree. */
export function newWork(step: Step, targets: readonly Target[]): Target[] {
  const real = targets.filter((target) => !target.needsFile || step.workspace.files?.stamp(target.absolute) !== '');
  return real.filter((target, at) => !hasConflict(step, target) && !(at < MAX_ASKED && undoesOwn(step, target)));
}

/** The file had a conflict during this turn, or came in with the merge that had one. */
export function isFromMerge({ workspace: { files }, session }: Step, place: Place): boolean {
  const file = files?.inGit(place);
  if (!files || !file) return false;
  const sinceMs = Date.parse(session.scannedAt);
  const { spans } = files.authorship.commands(file.git.top, session.id);
  return (
    spans.some(({ toMs, conflicts }) => toMs >= sinceMs && conflicts?.includes(fileKey(file.path))) ||
    commandBehind(files, file)?.span.conflicts !== undefined
  );
}
