import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from './project.js';

/** Exists from `orch init --local` until `orch init --shared`. It holds for every work tree of the clone. */
export function localOnlyMark(project: Project): string {
  return join(project.common, 'local-only');
}

/** Whether the person keeps all of `orch` from git, so that nobody is to be told to commit it. */
export function isLocalOnly(project: Project): boolean {
  return existsSync(localOnlyMark(project));
}
