/** The files that a session has changed, and whether those changes still stand. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Changed, changedBy, MAX_FOLLOWED } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { CallStep, Step } from '../../engine/middleware.js';
import { unmasked } from '../../engine/pipeline.js';
import type { Files, Place, Target } from '../../engine/workspace/workspace.js';
import { RACY_MS, statOf } from '../../platform/files.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { commandBehind, placeOf, UNKNOWN } from '../authorship/authors.js';
import { changedDuring, runsGit } from '../authorship/commands.js';
import { selectedAt } from '../intents/selection.js';
import type { Change, Presence } from './registry.js';

/** For each session. The oldest go first. */
export const MOST_CHANGES = 1000;

/** What these bring into a work tree is not the agent's work. */
const MOVES_TREE = 'checkout switch pull merge rebase stash reset';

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

type Seen = Pick<Change, 'absolute' | 'path' | 'hash' | 'found'>;

/** Those that git would see, with their work tree, branch and intent. */
function asChanges(step: Step, project: Project, files: Files, seen: readonly Seen[]): Change[] {
  if (seen.length === 0) return [];
  const intent = selectedAt(step).intent?.id;
  const kept = unmasked(step, seen).filter(({ path }) => !isOwnFile(path));
  return files.governed(kept).map((one) => {
    const tree = treeOf(project, one);
    return { ...one, tree, branch: branchIn(tree, files), intent };
  });
}

/** A restore, or the removal of a file that git never had. */
function isPutBack(step: CallStep<'post'>, files: Files, target: Target, { hash }: Seen): boolean {
  if (target.restoredFrom !== undefined) return target.restoredFrom === '' || target.restoredFrom === 'HEAD';
  const file = hash === undefined && !runsGit(step, `commit ${MOVES_TREE}`) && files.inGit(target);
  return !!file && file.git.isSmall && file.git.status()?.has(file.path) === false;
}

/** What a finished call changed: files that it names, and known ones that a command of any kind has altered. */
export function changesOf(step: CallStep<'post'>): Change[] {
  const { project, facts, signal } = step;
  const { files } = step.workspace;
  if (!project || !files) return [];
  const named = [...unfollowed(step, files), ...changedBy(facts, signal, files)].map(
    ({ target: { absolute, path }, before, after }): Seen => ({
      absolute,
      path,
      hash: after?.hash,
      found: before && { hash: before.hash },
    }),
  );
  const altered = (runsGit(step, MOVES_TREE) ? [] : changedDuring(step, files)).flatMap(
    ({ place: { absolute, path }, found, left }): Seen[] =>
      path === undefined || found === UNKNOWN
        ? []
        : [{ absolute, path, hash: left || undefined, found: { hash: found || undefined } }],
  );
  const seen = new Map([...named, ...altered].map((one) => [one.absolute, one]));
  for (const target of facts.writes) {
    const one = seen.get(target.absolute);
    if (one && isPutBack(step, files, target, one)) one.found = { hash: one.hash };
  }
  return asChanges(step, project, files, [...seen.values()]);
}

/** The files that last changed while a command of this turn ran. Only git can list them, so they wait for its end. */
export function changesOfTurn(step: Step, tree: string): Change[] {
  const { project, signal, session } = step;
  const { files } = step.workspace;
  const sinceMs = Date.parse(session.scannedAt);
  const lastCommand = files?.authorship.commands(tree, signal.session).spans.at(-1);
  if (!project || !files || !lastCommand || lastCommand.toMs < sinceMs) return [];
  const own = inRepository(files.changedSince(sinceMs))
    .slice(0, MOST_CHANGES)
    .filter((place) => {
      const file = files.inGit(place);
      return file && commandBehind(files, file)?.session === signal.session;
    });
  const seen = own.map((place) => ({ ...place, hash: files.content(place)?.hash }));
  return asChanges(step, project, files, seen);
}

/** Uncommitted files of `tree` that last changed while a command of the session ran. It starts git. */
export function leftByCommands(files: Files, { session, tree }: Presence): string[] {
  const git = files.authorship.commands(tree, session).spans.length > 0 && files.gitAt(files.named(tree));
  if (!git) return [];
  const own = [...(git.status()?.keys() ?? [])]
    .slice(0, MOST_CHANGES)
    .filter((path) => commandBehind(files, { git, path })?.session === session);
  return inRepository(own.map((path) => placeOf(files, { git, path }))).map(({ path }) => path);
}

const keyOf = ({ branch, absolute }: Change): string => `${branch} ${absolute}`;

/** One change for each file and branch, which keeps what the first one found. If no hook saw that, a restore shows it. */
export function withChanges(held: readonly Change[], made: readonly Change[]): Change[] {
  const all = new Map(held.map((change) => [keyOf(change), change]));
  for (const change of made) {
    const first = all.get(keyOf(change)) ?? change;
    const found = first.found ?? (change.found?.hash === change.hash ? change.found : undefined);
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
