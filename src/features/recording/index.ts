/** Writes sessions, turns, subagents and tool calls to the ledger. */
import type { Feature } from '../../engine/feature.js';
import { SENDER } from '../../engine/signal.js';
import { isLocalOnly } from '../../platform/local-only.js';
import { BRANCHES } from './branch.js';
import { joinSession, record } from './middleware.js';
import { TITLE } from './title.js';
import { TRAIL } from './trail.js';

const LEDGER_NOTE = `${SENDER} keeps a new file under .orchestration/agent_trace while you work. That is expected: stage .orchestration along with your work when you commit, and do not edit, delete or chase its files.`;

const LOCAL_NOTE = `${SENDER} keeps its files in .orchestration, which git ignores on purpose. Do not add, edit or delete them.`;

export const recording: Feature = {
  projections: [BRANCHES, TRAIL, TITLE],
  middleware: [joinSession, record],
  brief: ({ project }, { occasion }) =>
    occasion === 'session-start' && project.repository ? [isLocalOnly(project) ? LOCAL_NOTE : LEDGER_NOTE] : [],
};
