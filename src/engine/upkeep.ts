import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { SENDER } from '../features/delegation/response-formatter.js';
import { briefing } from '../features/intents/briefing.js';
import type { Intents } from '../features/intents/intent.js';
import { namesIn, statOf } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { currentLatest } from '../store/cache/snapshot-cache.js';
import { describeRescue, rescue } from '../store/rescue.js';
import { sweepLocks } from '../store/segments/lock.js';
import { firstTime } from './faults.js';
import { renew } from './renew.js';
import type { Settings } from './settings/settings.js';
import type { Signal, Verdict } from './signal.js';
import { memoryDir } from './workspace/disk-files.js';

const LOCAL_STATE_MS = 30 * 24 * 60 * 60 * 1000;

const LEDGER_NOTE = `${SENDER} adds files under .orchestration/agent_trace after any tool call. That is expected: commit them along with your work, and do not edit, delete or chase them.`;

/** Once a day, drops what this machine remembers of sessions and files that nobody has touched for a month. */
function expire(project: Project): void {
  if (!firstTime(project, `expiry ${new Date().toISOString().slice(0, 10)}`)) return;
  for (const dir of [memoryDir(project), join(project.cache, 'sessions'), join(project.cache, 'told')]) {
    for (const path of namesIn(dir).map((name) => join(dir, name))) {
      if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > LOCAL_STATE_MS) rmSync(path, { force: true });
    }
  }
}

/** The slower work of a session's edges, which no tool call waits for: rescue, fresh lessons, and an agent's briefing. */
export function upkeep(project: Project, settings: Settings, signal: Signal, intents: Intents): Verdict {
  const { middleware } = settings;
  const verdict: Verdict = { context: [], notices: [] };
  if (signal.kind !== 'subagent-start') {
    sweepLocks(project.local);
    expire(project);
    const rescued = rescue(project, settings.ledger.rescue);
    if (rescued > 0) verdict.notices.push(`orch: ${describeRescue(rescued)}`);
  }
  const snapshot = currentLatest(project);
  const { body } = renew(project, snapshot, middleware.lessons.enabled ? 'hook' : 'nobody');
  if (signal.kind !== 'session-start' && signal.kind !== 'subagent-start') return verdict;
  verdict.context.push(...briefing(project, settings, snapshot, { intents, lessons: body, who: signal }));
  if (signal.kind === 'session-start' && project.repository) verdict.context.push(LEDGER_NOTE);
  return verdict;
}
