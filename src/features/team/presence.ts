/** Keeps a session's entries in the registry. A call that brings no news costs one small read. */

import { selectedBy } from '../../analysis/shell/orch-command.js';
import type { CallStep, Middleware, Outcome, Step } from '../../engine/middleware.js';
import { subagentOf } from '../../engine/session.js';
import { isRunning } from '../../engine/window.js';
import { unique } from '../../platform/lists.js';
import { isSameProcess } from '../../platform/processes.js';
import type { Project } from '../../platform/project.js';
import { intentsOf } from '../intents/load.js';
import { CHOICES, selectionOf } from '../intents/selection.js';
import { changesOf, changesOfTurn, treeOf, withChanges } from './changes.js';
import { ownerAt } from './owner.js';
import {
  type Change,
  changeWork,
  endSession,
  keepPresence,
  type Presence,
  presenceOf,
  presencesIn,
  sweep,
} from './registry.js';

/** A busy session's last activity is noted this often. */
const HEARTBEAT_MS = 10_000;

/** These can trail a session's end, and do not bring it back. */
const TRAILING = new Set(['post', 'batch', 'turn-end', 'subagent-stop', 'subagent-failed']);

function whereabouts({ signal, workspace }: Step, project: Project, known?: Presence): Pick<Presence, 'tree' | 'cwd'> {
  if (known && (signal.agent || signal.cwd === known.cwd)) return { tree: known.tree, cwd: known.cwd };
  const { absolute, path } = workspace.locate('.', signal.cwd);
  const home = known?.tree ?? project.repository?.top ?? project.root;
  if (signal.agent) return { tree: home, cwd: project.root };
  return { tree: path === undefined ? home : treeOf(project, { absolute, path }), cwd: signal.cwd };
}

function selectsIntent({ signal, facts }: CallStep<'pre'>): boolean {
  return signal.call.action.kind === 'select-intent' || !!(facts.shell && selectedBy(facts.shell.analysis.commands));
}

/** A call that was declined has no end on some hosts, so the end of the turn stands for one. */
function stillSelecting({ signal, session }: Step, callId: string | undefined): string | undefined {
  if (!callId || signal.kind === 'turn-end' || signal.kind === 'turn-start') return undefined;
  return [session, ...session.subagents].some(({ window }) => isRunning(window, callId)) ? callId : undefined;
}

/** Undefined while the entry is good enough. */
function renewed(step: Step, project: Project, selects?: string): Presence | undefined {
  const { signal, nowMs, dialect, session } = step;
  const known = presenceOf(project, signal.session);
  if (!known && TRAILING.has(signal.kind) && presenceOf(project, signal.session, 'ended')) return undefined;
  const owner = ownerAt(signal, known?.owner);
  const where = whereabouts(step, project, known);
  const isCall = 'call' in signal || signal.kind === 'batch';
  const isRoutine = isCall && !step.events.some(({ type }) => type === 'intent.selected');
  const selecting = selects ?? stillSelecting(step, known?.selecting);
  const isSame = owner === known?.owner && where.cwd === known.cwd && selecting === known.selecting;
  if (isRoutine && isSame && Math.abs(nowMs - known.activeAtMs) < HEARTBEAT_MS) return undefined;
  const choices = step.stateOf(CHOICES);
  const running = choices.subagents.filter(({ agent }) => subagentOf(session, agent)?.finished === false);
  return {
    session: signal.session,
    host: dialect.name,
    root: project.root,
    ...where,
    intent: selectionOf(intentsOf(step), choices, { presetIntent: signal.presetIntent }).intent?.id,
    subagentIntents: unique(running.map(({ intent }) => intent)),
    selecting,
    activeAtMs: nowMs,
    owner,
    endsSilently: dialect.endsSilently,
  };
}

/** After `/clear` the process goes on under a new id, and not every host ends the old one. */
function endPredecessor(project: Project, { session, owner, tree }: Presence): void {
  const [last] = [...presencesIn(project, 'live'), ...presencesIn(project, 'ended')]
    .filter((one) => one.session !== session && one.tree === tree && isSameProcess(one.owner.host, owner.host))
    .sort((a, b) => b.activeAtMs - a.activeAtMs);
  if (last) endSession(project, last.session);
}

function keepChanges(project: Project, session: string, made: readonly Change[]): void {
  changeWork(project, session, (work) => ({ ...work, changes: withChanges(work.changes, made) }));
}

function note(
  step: Step,
  { made = [], selects }: { made?: readonly Change[]; selects?: string } = {},
): Outcome | undefined {
  const { project, signal, nowMs } = step;
  const presence = project && renewed(step, project, selects);
  if (!project || (!presence && made.length === 0)) return undefined;
  const effect = (): void => {
    if (presence) keepPresence(project, presence);
    if (made.length > 0) keepChanges(project, signal.session, made);
    if (signal.kind === 'session-end' && !signal.agent) endSession(project, signal.session);
    if (signal.kind !== 'session-start') return;
    if (presence && signal.source === 'clear') endPredecessor(project, presence);
    sweep(project, nowMs);
  };
  return { effect };
}

export const presence: Middleware = {
  name: 'presence',
  stage: 'record',
  pre: (step) => note(step, { selects: selectsIntent(step) ? step.signal.call.id : undefined }),
  post: (step) => note(step, { made: changesOf(step) }),
  lifecycle: (step) => note(step),
};

/** It runs before the turn's end is recorded, while the session still says when the turn began. */
export const scanTurn: Middleware = {
  name: 'presence',
  stage: 'describe',

  lifecycle(step): Outcome | undefined {
    const { project, signal } = step;
    const tree = project && signal.kind === 'turn-end' && presenceOf(project, signal.session)?.tree;
    const made = tree ? changesOfTurn(step, tree) : [];
    return made.length > 0 ? { effect: (at) => keepChanges(at, signal.session, made) } : undefined;
  },
};
