/** Word from an agent's hook to `orch intent select` that it is the agent, and not a person, who is about to run it. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';

/** How long a person may take over the permission prompt between the hook and the command. */
const SELECTION_MS = 10 * 60_000;

const markOf = (project: Project): string => join(project.local, 'selecting');

export function expectSelection(project: Project, intent: string | undefined): void {
  if (intent) writeState(markOf(project), { intent, atMs: Date.now() });
  else rmSync(markOf(project), { force: true });
}

export function isSelectionExpected(project: Project, intent: string): boolean {
  const mark = readState<{ atMs: number }>(markOf(project), (held) => held.intent === intent);
  return mark !== undefined && Date.now() - mark.atMs < SELECTION_MS;
}
