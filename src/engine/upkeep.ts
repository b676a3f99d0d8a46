import type { Settings } from '../config/settings.js';
import { SENDER } from '../delegation/response-formatter.js';
import { refreshLessons } from '../lessons/refresh.js';
import type { Project } from '../project/project.js';
import { currentSnapshot } from '../replay/snapshot-cache.js';
import type { Signal, Verdict } from './signal.js';

/** Closed segments do not change, so a hook looks only at the newest for growth. */
const RECHECKED_SEGMENTS = 500;

/** The slower work of a session's edges, which no tool call waits for. */
export function upkeep(project: Project, settings: Settings, signal: Signal): Verdict {
  const verdict: Verdict = { context: [], notices: [] };
  if (!settings.middleware.lessons.enabled) return verdict;
  const { body } = refreshLessons(project, currentSnapshot(project, RECHECKED_SEGMENTS), 'hook');
  if (body && (signal.kind === 'session-start' || signal.kind === 'subagent-start')) {
    verdict.context.push(`${SENDER} keeps these lessons from earlier sessions.\n\n${body}`);
  }
  return verdict;
}
