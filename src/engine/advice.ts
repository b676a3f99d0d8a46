import { join } from 'node:path';
import { type Learned, learnFrom } from '../features/delegation/learning.js';
import type { Fix } from '../features/lessons/steps.js';
import type { Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';

/** What earlier sessions teach a tool hook, which never reads the ledger. Renewed when a session starts or stops. */
export interface Advice {
  fixes: Fix[];
  learned: Learned;
}

const advicePath = (project: Project): string => join(project.cache, 'advice');

export function noAdvice(): Advice {
  return { fixes: [], learned: learnFrom([]) };
}

export function loadAdvice(project: Project): Advice {
  return readState<Advice>(advicePath(project)) ?? noAdvice();
}

export function saveAdvice(project: Project, advice: Advice): void {
  tryWriteState(advicePath(project), advice);
}
