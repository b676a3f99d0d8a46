import { join } from 'node:path';
import { type Learned, learnFrom } from '../delegation/learning.js';
import { deriveLessons, type Lessons } from '../lessons/derive.js';
import { type Author, type Refreshed, writeLessons } from '../lessons/refresh.js';
import type { Project } from '../project/project.js';
import type { Latest } from '../replay/snapshot.js';
import { readState, tryWriteState } from '../support/state-file.js';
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
