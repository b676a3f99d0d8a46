/** Keeps a session's entries in the registry. A call that brings no news costs one small read. */
import { join } from 'node:path';
import { changedBy } from '../../engine/changes.js';
import type { CallStep, Middleware, Outcome, Step } from '../../engine/middleware.js';
import { subagentOf } from '../../engine/session.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { unique } from '../../platform/lists.js';
import { isSameProcess } from '../../platform/processes.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { intentsOf } from '../intents/load.js';
import { CHOICES, selectedAt, selectionOf } from '../intents/selection.js';
import { ownerAt } from './owner.js';
import {
  type Change,
  changeWork,
  endSession,
  keepPresence,
  listed,
  type Presence,
  presenceOf,
  sweep,
} from './registry.js';

/** A busy session's last activity is noted this often. */
const HEARTBEAT_MS = 10_000;
/** For each session. The oldest go first. */
export const MOST_CHANGES = 1000;

/** These can trail a session's end, and do not bring it back. */
const TRAILING = new Set(['post', 'batch', 'turn-end', 'subagent-stop', 'subagent-failed']);

const OWN_FOLDER = new RegExp(`(^|/)${ORCHESTRATION.replace('.', '\\.')}/`, 'i');

/** The top of the work tree that holds a place of the project. */
function treeOf({ prefix }: Project, { absolute, path }: Place & { path: string }): string {
  const steps = join(prefix, path).split(/[\\/]/);
  return join(absolute, ...steps.filter((step) => step !== '.' && step !== '').map(() => '..'));
}

function whereabouts({ signal, workspace }: Step, project: Project, known?: Presence): Pick<Presence, 'tree' | 'cwd'> {
  if (known && (signal.agent || signal.cwd === known.cwd)) return { tree: known.tree, cwd: known.cwd };
  const { absolute, path } = workspace.locate('.', signal.cwd);
  const home = known?.tree ?? project.repository?.top ?? project.root;
  if (signal.agent) return { tree: home, cwd: project.root };
  return { tree: path === undefined ? home : treeOf(project, { absolute, path }), cwd: signal.cwd };
}

/** Undefined while the entry is good enough. */
function renewed(step: Step, project: Project): Presence | undefined {
  const { signal, nowMs, dialect, session } = step;
  const known = presenceOf(project, signal.session);
  if (!known && TRAILING.has(signal.kind) && presenceOf(project, signal.session, 'ended')) return undefined;
  const owner = ownerAt(signal, known?.owner);
  const where = whereabouts(step, project, known);
  const isCall = 'call' in signal || signal.kind === 'batch';
  const isRoutine = isCall && !step.events.some(({ type }) => type === 'intent.selected');
  const isSame = owner === known?.owner && where.cwd === known.cwd;
  if (isRoutine && isSame && Math.abs(nowMs - known.activeAtMs) < HEARTBEAT_MS) return undefined;
  const choices = step.stateOf(CHOICES);
  const running = choices.subagents.filter(({ agent }) => subagentOf(session, agent)?.finished === false);
  return {
    session: signal.session,
    host: dialect.name,
    ...where,
    intent: selectionOf(intentsOf(step), choices, { presetIntent: signal.presetIntent }).intent?.id,
    subagentIntents: unique(running.map(({ intent }) => intent)),
    activeAtMs: nowMs,
    owner,
    endsSilently: dialect.endsSilently,
  };
}

/** What a finished call changed, of the files that git would see. */
export function changesOf(step: CallStep<'post'>, project: Project): Change[] {
  const { files } = step.workspace;
  const changed = files ? changedBy(step.facts, step.signal, files) : [];
  if (!files || changed.length === 0) return [];
  const governed = new Set(files.governed(changed.map(({ target }) => target)));
  const intent = selectedAt(step).intent?.id;
  return changed
    .filter(({ target }) => governed.has(target) && !OWN_FOLDER.test(target.path))
    .map(({ target, before, after }) => {
      const { absolute, path } = target;
      const tree = treeOf(project, target);
      const branch = files.branchAt({ absolute: tree, path: '.' });
      return { absolute, path, tree, branch, intent, hash: after?.hash, found: before && { hash: before.hash } };
    });
}

function withChanges(held: readonly Change[], made: readonly Change[]): Change[] {
  const isSame = (a: Change, b: Change): boolean => a.absolute === b.absolute && a.branch === b.branch;
  const latest = made.map((change) => ({
    ...change,
    found: (held.find((one) => isSame(one, change)) ?? change).found,
  }));
  return [...held.filter((one) => !made.some((change) => isSame(one, change))), ...latest].slice(-MOST_CHANGES);
}

/** After `/clear` the process goes on under a new id, and not every host ends the old one. */
function endPredecessor(project: Project, { session, owner, tree }: Presence): void {
  const [last] = [...listed(project, 'live'), ...listed(project, 'ended')]
    .filter((one) => one.session !== session && one.tree === tree && isSameProcess(one.owner.host, owner.host))
    .sort((a, b) => b.activeAtMs - a.activeAtMs);
  if (last) endSession(project, last.session);
}

function note(step: Step, made: readonly Change[] = []): Outcome | undefined {
  const { project, signal, nowMs } = step;
  const presence = project && renewed(step, project);
  if (!project || (!presence && made.length === 0)) return undefined;
  const effect = (): void => {
    if (presence) keepPresence(project, presence);
    if (made.length > 0)
      changeWork(project, signal.session, (work) => ({ ...work, changes: withChanges(work.changes, made) }));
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
  pre: (step) => note(step),
  post: (step) => note(step, step.project && changesOf(step, step.project)),
  lifecycle: (step) => note(step),
};
