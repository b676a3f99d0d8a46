/** What running a module has shown, kept so that later calls start no process in vain. A new approval starts afresh. */
import { join } from 'node:path';
import { fileKey } from '../../platform/fnv.js';
import type { Project } from '../../platform/project.js';
import { readState, tryWriteState } from '../../platform/state-file.js';
import { type Approval, modulesDir } from './approvals.js';

export const REST_MINUTES = 10;

interface Experience {
  handlers?: string[];
  hungAtMs?: number;
}

const pathOf = (project: Project, { entry, at }: Approval): string => join(modulesDir(project), fileKey(entry + at));

export function experienceOf(project: Project, approval: Approval): Experience {
  return readState<Experience>(pathOf(project, approval), ({ handlers = [] }) => Array.isArray(handlers)) ?? {};
}

export function learn(project: Project, approval: Approval, news: Experience): void {
  tryWriteState(pathOf(project, approval), { ...experienceOf(project, approval), ...news });
}

/** A rest ends by itself, since a busy machine can make a sound module miss its limit. */
export function isResting({ hungAtMs }: Experience): boolean {
  return hungAtMs !== undefined && Math.abs(Date.now() - hungAtMs) < REST_MINUTES * 60_000;
}
