import { removeOlder } from '../platform/files.js';
import { branchOf } from '../platform/git-head.js';
import { sweepLocks } from '../platform/lock.js';
import { isCheckedOut, type Project } from '../platform/project.js';
import { backlogOf, describeRescue, rescue, tidy } from '../store/index.js';
import { effectsLock } from './effects.js';
import { firstTime, toldDir } from './faults.js';
import type { Context } from './feature.js';
import { AuthorshipMemory } from './workspace/authorship-memory.js';
import { memoryDir } from './workspace/disk-files.js';

/** What this machine remembers of sessions and files goes when nobody has touched it for this long. */
const LOCAL_STATE_MS = 30 * 24 * 60 * 60 * 1000;

/** Changes that wait make no mark in `git status`, so the person is told, once a branch. */
function leftOutNotice(project: Project): string[] {
  if (!isCheckedOut(project) || backlogOf(project).changed.length === 0) return [];
  if (!firstTime(project, `left out ${branchOf(project.repository)}`)) return [];
  return [
    'orch: the record of this work is not committed. It joins the next "git add .orchestration" of this branch; to commit it now, run "orch replay" first.',
  ];
}

/** The housekeeping of a session's edges, which no tool call waits for. Gives what the person should be told. */
export function upkeep({ project, settings }: Context): string[] {
  const isDue = firstTime(project, `expiry ${new Date().toISOString().slice(0, 10)}`);
  tidy(project, isDue ? LOCAL_STATE_MS : undefined);
  sweepLocks(effectsLock(project));
  if (isDue) for (const dir of [memoryDir(project), toldDir(project)]) removeOlder(dir, LOCAL_STATE_MS);
  if (isDue) new AuthorshipMemory(project).expire(LOCAL_STATE_MS);
  const rescued = rescue(project, settings.ledger.rescue);
  return rescued > 0 ? [`orch: ${describeRescue(rescued)}`] : leftOutNotice(project);
}
