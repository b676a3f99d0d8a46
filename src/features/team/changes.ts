/** The files that a session has changed, and whether those changes still stand. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Changed, changedBy, MAX_FOLLOWED } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { CallStep } from '../../engine/middleware.js';
import type { Files, Place } from '../../engine/workspace/workspace.js';
import { RACY_MS, statOf } from '../../platform/files.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { selectedAt } from '../intents/selection.js';
import type { Change } from './registry.js';

/** For each session. The oldest go first. */
export const MOST_CHANGES = 1000;

export const isOwnFile = (path: string): boolean => path.toLowerCase().split('/').includes(ORCHESTRATION);

/** The top of the work tree that holds a place of the project. */
export function treeOf({ prefix }: Project, { absolute, path }: Place & { path: string }): string {
  const steps = join(prefix, path).split(/[\\/]/);
  return join(absolute, ...steps.filter((step) => step !== '.' && step !== '').map(() => '..'));
}

/** Only a call's first files are compared with what they were. The rest go by their time. */
function unfollowed({ facts, signal: { result }, nowMs }: CallStep<'post'>, files: Files): Changed[] {
  const sinceMs = nowMs - (result.durationMs ?? 0) - RACY_MS;
  const rest = inRepository([...facts.writes, ...facts.unforeseen]).slice(MAX_FOLLOWED, MOST_CHANGES);
  return rest.flatMap((target) => {
    const stats = statOf(target.absolute);
    const isChanged = stats ? stats.isFile() && stats.ctimeMs >= sinceMs : result.status === 'ok';
    return isChanged ? [{ target, before: undefined, after: files.content(target) }] : [];
  });
}

/** What a finished call changed, of the files that git would see. */
export function changesOf(step: CallStep<'post'>): Change[] {
  const { project, facts, signal } = step;
  const { files } = step.workspace;
  if (!project || !files) return [];
  const changed = [...unfollowed(step, files), ...changedBy(facts, signal, files)];
  if (changed.length === 0) return [];
  const governed = new Set(files.governed(changed.map(({ target }) => target)));
  const intent = selectedAt(step).intent?.id;
  return changed
    .filter(({ target }) => governed.has(target) && !isOwnFile(target.path))
    .map(({ target, before, after }) => {
      const { absolute, path } = target;
      const tree = treeOf(project, target);
      const branch = branchIn(tree, files);
      return { absolute, path, tree, branch, intent, hash: after?.hash, found: before && { hash: before.hash } };
    });
}

const keyOf = ({ branch, absolute }: Change): string => `${branch} ${absolute}`;

/** One change for each file and branch, which keeps what the first one found. */
export function withChanges(held: readonly Change[], made: readonly Change[]): Change[] {
  const all = new Map(held.map((change) => [keyOf(change), change]));
  for (const change of made) {
    const { found } = all.get(keyOf(change)) ?? change;
    all.delete(keyOf(change));
    all.set(keyOf(change), { ...change, found });
  }
  return [...all.values()].slice(-MOST_CHANGES);
}

export function branchIn(tree: string, files: Files): string | undefined {
  return files.branchAt({ absolute: tree, path: '.' });
}

/**
 * The change as it is now, committed or not. Undefined once the file is as the session found it, or its work tree
 * is gone. A switch of branch that kept the file has taken the change along.
 */
export function standing(change: Change, files: Files): Change | undefined {
  const { tree, found } = change;
  if (!existsSync(tree)) return undefined;
  const [branch, hash] = [branchIn(tree, files), files.content(change)?.hash];
  const now = branch === change.branch || hash === change.hash ? { ...change, branch, hash } : change;
  return found && found.hash === now.hash ? undefined : now;
}
