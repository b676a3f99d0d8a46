/** The intent that a person chose for one work tree. It is local state, so git never sees it. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';

const pathOf = (project: Project): string => join(project.local, 'intent');

export function localChoice(project: Project): string | undefined {
  return readState<{ intent: string }>(pathOf(project), ({ intent }) => typeof intent === 'string')?.intent;
}

/** Undefined clears it. */
export function chooseLocally(project: Project, intent: string | undefined): void {
  if (intent) writeState(pathOf(project), { intent });
  else rmSync(pathOf(project), { force: true });
}
