import { removeOlder } from '../platform/files.js';
import { sweepLocks } from '../platform/lock.js';
import type { Project } from '../platform/project.js';
import { sessionsDir } from './cache/sessions.js';

/** Removes what killed processes left of the lock, and with `ageMs` the caches of sessions that have been idle for that long. */
export function tidy(project: Project, ageMs?: number): void {
  sweepLocks(project.local);
  if (ageMs !== undefined) removeOlder(sessionsDir(project), ageMs);
}
