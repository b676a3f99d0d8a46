import { join } from 'node:path';
import { type Learned, learnFrom } from '../features/delegation/learning.js';
import { deriveLessons, type Lessons } from '../features/lessons/derive.js';
import { type Author, type Refreshed, writeLessons } from '../features/lessons/refresh.js';
import type { Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';
import type { Latest } from '../store/cache/snapshot.js';
import { saveAdvice } from './advice.js';

interface Taught {
  /** Stands for all that the rest was derived from. */
  source: string;
  lessons: Lessons;
  learned: Learned;
}

/** A session that starts has made no call yet, so what the last one's stop derived still holds. */
function taughtBy(project: Project, snapshot: Latest, afresh: boolean): Taught {
  const path = join(project.cache, 'taught');
  const decisions = snapshot.decisions();
  const source = JSON.stringify([snapshot.latest().map(({ digest }) => digest), decisions]);
  const held = afresh ? undefined : readState<Taught>(path);
  if (held?.source === source) return held;
  const histories = snapshot.histories();
  const taught = { source, lessons: deriveLessons(histories, decisions), learned: learnFrom(histories) };
  tryWriteState(path, taught);
  return taught;
}

/** Passes what the ledger teaches on: to `lessons/CLAUDE.md`, as far as `by` may write it, and to the tool hooks. */
export function renew(project: Project, snapshot: Latest, by: Author): Refreshed {
  const { lessons, learned } = taughtBy(project, snapshot, by === 'person');
  const refreshed = writeLessons(project, lessons, by);
  const fixes = lessons.guardrails.flatMap(({ id, trigger, text }) => (trigger ? [{ id, trigger, text }] : []));
  saveAdvice(project, { fixes, learned });
  return refreshed;
}
