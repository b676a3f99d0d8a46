import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readDecisions } from '../ledger/decisions.js';
import { recentEventsOf } from '../ledger/recent.js';
import { DECISIONS, keptDir } from '../ledger/segments.js';
import type { Project } from '../project/project.js';
import { type Decisions, foldDecisions } from '../projections/decisions.js';
import { evolveSession, initialSession, type SessionState } from '../projections/session.js';
import { statOf } from '../support/files.js';
import { fileKey } from '../support/fnv.js';
import { readState, tryWriteState, writeState } from '../support/state-file.js';

/** A folder changed this recently could change again without its time moving, so nothing is cached against it. */
const RACY_MS = 2000;

const sessionPath = (project: Project, id: string): string => join(project.cache, 'sessions', fileKey(id));

export function cachedSession(project: Project, id: string): SessionState | undefined {
  const state = readState<SessionState>(sessionPath(project, id));
  return state?.id === id ? state : undefined;
}

export function loadSession(project: Project, id: string, isNew: boolean = false): SessionState {
  const cached = cachedSession(project, id);
  if (cached) return cached;
  const state = initialSession(id);
  for (const event of recentEventsOf(project, id, isNew)) evolveSession(state, event);
  return state;
}

export function saveSession(project: Project, state: SessionState): void {
  writeState(sessionPath(project, state.id), state);
}

export function dropSession(project: Project, id: string): void {
  rmSync(sessionPath(project, id), { force: true });
}

/** Each decision is a new file, so two folders' times stand for them all. */
export function decisionsVersion(project: Project): number[] {
  return [project.trace, keptDir(project)].map((dir) => statOf(join(dir, DECISIONS))?.mtimeMs ?? 0);
}

export function loadDecisions(project: Project, version: number[] = decisionsVersion(project)): Decisions {
  if (version.every((time) => time === 0)) return foldDecisions([]);
  const path = join(project.cache, 'decisions');
  const cached = readState<{ version: string; decisions: Decisions }>(path);
  if (cached?.version === String(version)) return cached.decisions;
  const settled = version.every((time) => Math.abs(Date.now() - time) > RACY_MS);
  const decisions = foldDecisions(readDecisions(project));
  if (settled) tryWriteState(path, { version: String(version), decisions });
  return decisions;
}
