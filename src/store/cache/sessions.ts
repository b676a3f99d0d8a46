import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { evolveSession, initialSession, type SessionState } from '../../engine/session.js';
import { type Decisions, foldDecisions } from '../../features/delegation/preferences.js';
import { inFolder, statOf } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import type { Project } from '../../platform/project.js';
import { readState, tryWriteState, writeState } from '../../platform/state-file.js';
import { readDecisions } from '../decisions.js';
import { DECISIONS, keptDir } from '../segments/segments.js';
import { recentEventsOf } from '../session-events.js';

/** A folder changed this recently could change again without its time moving, so nothing is cached against it. */
const RACY_MS = 2000;

const sessionPath = (project: Project, id: string): string => join(project.cache, 'sessions', fileKey(id));
const staleMark = (project: Project, id: string): string => `${sessionPath(project, id)}.stale`;

export function cachedSession(project: Project, id: string): SessionState | undefined {
  if (existsSync(staleMark(project, id))) return undefined;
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

/** For a writer without the lock. Deleting the cache would not do: the holder may be about to save it again. */
export function markStale(project: Project, id: string): void {
  const mark = staleMark(project, id);
  inFolder(mark, () => writeFileSync(mark, ''));
}

/** For the lock's holder, before it loads the session. True when the cache had been marked stale. */
export function dropIfStale(project: Project, id: string): boolean {
  if (!existsSync(staleMark(project, id))) return false;
  for (const path of [sessionPath(project, id), staleMark(project, id)]) rmSync(path, { force: true });
  return true;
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
