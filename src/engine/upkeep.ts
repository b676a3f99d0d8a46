import type { Settings } from '../config/settings.js';
import { SENDER } from '../delegation/response-formatter.js';
import { sweepLocks } from '../ledger/lock.js';
import { describeRescue, rescue } from '../ledger/rescue.js';
import { refreshLessons } from '../lessons/refresh.js';
import type { Project } from '../project/project.js';
import { currentSnapshot } from '../replay/snapshot-cache.js';
import type { Signal, Verdict } from './signal.js';

/** Closed segments do not change, so a hook looks only at the newest for growth. */
const RECHECKED_SEGMENTS = 500;

const LEDGER_NOTE =
  'new files appear under .orchestration/agent_trace after any tool call. That is expected: commit them along with your work, and do not edit, delete or chase them.';

/** The slower work of a session's edges, which no tool call waits for. */
export function upkeep(project: Project, settings: Settings, signal: Signal): Verdict {
  const verdict: Verdict = { context: [], notices: [] };
  if (signal.kind !== 'subagent-start') {
    sweepLocks(project.local);
    const rescued = rescue(project, settings.ledger.rescue);
    if (rescued > 0) verdict.notices.push(`orch: ${describeRescue(rescued)}`);
  }
  if (!settings.middleware.lessons.enabled) return verdict;
  const { body } = refreshLessons(project, currentSnapshot(project, RECHECKED_SEGMENTS), 'hook');
  if (signal.kind === 'session-start') verdict.context.push(`${SENDER}: ${LEDGER_NOTE}`);
  if (body && (signal.kind === 'session-start' || signal.kind === 'subagent-start')) {
    verdict.context.push(`${SENDER} keeps these lessons from earlier sessions.\n\n${body}`);
  }
  return verdict;
}
