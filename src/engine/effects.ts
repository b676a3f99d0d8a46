import { join } from 'node:path';
import { messageOf } from '../platform/errors.js';
import { acquireLock } from '../platform/lock.js';
import type { Project } from '../platform/project.js';

const LOCK_WAIT_MS = 1000;

/** The folder of the effects' lock. It is not the ledger's, so a stalled append does not cost an agent what it read. */
export const effectsLock = (project: Project): string => join(project.local, 'effects');

/** Effects read and rewrite local state, so they run under a lock or not at all. Gives what went wrong. */
export function applyEffects(project: Project, effects: readonly ((project: Project) => void)[]): string[] {
  if (effects.length === 0) return [];
  let release: (() => void) | undefined;
  try {
    release = acquireLock(effectsLock(project), LOCK_WAIT_MS);
    if (!release) return ['another process held a lock for over a second, so the files of a call were not noted'];
    for (const effect of effects) effect(project);
    return [];
  } catch (error) {
    return [messageOf(error)];
  } finally {
    release?.();
  }
}
