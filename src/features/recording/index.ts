/** Writes sessions, turns, subagents and tool calls to the ledger. */
import type { Feature } from '../../engine/feature.js';
import { SENDER } from '../../engine/signal.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { joinSession, record } from './middleware.js';
import { TRAIL } from './trail.js';

const LEDGER_NOTE = `${SENDER} adds files under .orchestration/agent_trace after any tool call. That is expected: commit them along with your work, and do not edit, delete or chase them.`;

const LOCAL_NOTE = `${SENDER} keeps its files in .orchestration, which git ignores on purpose. Do not add, edit or delete them.`;

export const recording: Feature = {
  projections: [TRAIL],
  middleware: [joinSession, record],
  brief: ({ project }, { occasion }) =>
    occasion === 'session-start' && project.repository ? [isLocalOnly(project) ? LOCAL_NOTE : LEDGER_NOTE] : [],
};
