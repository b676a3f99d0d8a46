import { learnFrom } from '../delegation/learning.js';
import { type Refreshed, refreshLessons } from '../lessons/refresh.js';
import type { Project } from '../project/project.js';
import type { Snapshot } from '../replay/snapshot.js';
import { saveAdvice } from './advice.js';

/** Passes what the ledger teaches on: to `lessons/CLAUDE.md`, as far as `by` may write it, and to the tool hooks. */
export function renew(project: Project, snapshot: Snapshot, by: 'person' | 'hook' | 'nobody'): Refreshed {
  const refreshed = refreshLessons(project, snapshot, by);
  const fixes = refreshed.lessons.guardrails.flatMap(({ id, trigger, text }) =>
    trigger ? [{ id, trigger, text }] : [],
  );
  saveAdvice(project, { fixes, learned: learnFrom(snapshot.recent().map(({ history }) => history)) });
  return refreshed;
}
