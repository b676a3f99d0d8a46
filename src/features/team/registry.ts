/**
 * The sessions at work in this clone, and the files that each has changed. It is local state that all work trees
 * share. A session writes only its own entries, and reading starts no git.
 */
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { inFolder, namesIn, removeOlder } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import { isObject, type JsonObject } from '../../platform/json.js';
import { fromKept, type PathChange, toKept } from '../../platform/kept-path.js';
import type { Project } from '../../platform/project.js';
import { readState, writeState } from '../../platform/state-file.js';
import { isAlive, type Owner } from './owner.js';

const HOUR_MS = 60 * 60 * 1000;
/** A session that no process vouches for counts as ended after this long without a hook. */
export const IDLE_MS = 2 * HOUR_MS;
/** So does any other, after this long. */
export const ABANDONED_MS = 7 * 24 * HOUR_MS;
/** What an ended session changed is kept this long, for a resume. */
const KEPT_MS = 30 * 24 * HOUR_MS;

export interface Presence {
  session: string;
  host: string;
  /** The root of the project whose ledger records it. */
  root: string;
  /** The top of the work tree that its main agent is in. Without git, the project's root. */
  tree: string;
  cwd: string;
  /** The open intent of its main agent, and those that running subagents chose for themselves. */
  intent?: string;
  subagentIntents: string[];
  /** The running call that selects an intent, whose answer should not name the session to itself. */
  selecting?: string;
  activeAtMs: number;
  owner: Owner;
  /** Its host's process may outlive it without a word. */
  endsSilently?: true;
}

/** A file that a session's agents have changed. It may have been committed or undone since. */
export interface Change {
  absolute: string;
  /** From the project's root, in the work tree `tree`. */
  path: string;
  tree: string;
  /** As of the latest change. Absent on a detached HEAD, and without git. */
  branch?: string;
  intent?: string;
  /** Of the content that the session left. Absent for a file that it deleted. */
  hash?: string;
  /** What it first found there, with no `hash` for a new file. Absent when no hook saw that. */
  found?: { hash?: string };
}

export interface Work {
  /** The latest last. Ignored files and those of `.orchestration` are left out. */
  changes: Change[];
  /** The overlaps that its agents have been told of. */
  told: string[];
}

type Folder = 'live' | 'ended' | 'work';

const folder = (project: Project, name: Folder): string => join(project.common, 'team', name);
const entry = (project: Project, name: Folder, session: string): string =>
  join(folder(project, name), fileKey(session));

const isPresence = ({ session, host, root, tree, activeAtMs, owner, subagentIntents }: JsonObject): boolean =>
  [session, host, root, tree].every((text) => typeof text === 'string') &&
  typeof activeAtMs === 'number' &&
  isObject(owner) &&
  Array.isArray(subagentIntents);

function presenceWith(change: PathChange, project: Project, one: Presence): Presence {
  return { ...one, root: change(project, one.root), tree: change(project, one.tree), cwd: change(project, one.cwd) };
}

function workWith(change: PathChange, project: Project, { changes, told }: Work): Work {
  const moved = changes.map((one) => ({
    ...one,
    absolute: change(project, one.absolute),
    tree: change(project, one.tree),
  }));
  return { changes: moved, told };
}

/** Every entry of a folder. Under `live` are also sessions that were killed, until the next sweep. */
export function presencesIn(project: Project, name: 'live' | 'ended'): Presence[] {
  const dir = folder(project, name);
  return namesIn(dir)
    .flatMap((file) => readWhole<Presence>(join(dir, file), isPresence) ?? [])
    .map((kept) => presenceWith(fromKept, project, kept));
}

/** Its session may be writing it just now. */
function readWhole<T>(path: string, hasShape: (value: JsonObject) => boolean): T | undefined {
  return readState<T>(path, hasShape) ?? readState<T>(path, hasShape);
}

export function presenceOf(project: Project, session: string, name: 'live' | 'ended' = 'live'): Presence | undefined {
  const kept = readState<Presence>(entry(project, name, session), isPresence);
  return kept && presenceWith(fromKept, project, kept);
}

export function workOf(project: Project, session: string): Work {
  const isWork = ({ changes, told }: JsonObject): boolean =>
    Array.isArray(changes) && changes.every(isObject) && Array.isArray(told);
  return workWith(
    fromKept,
    project,
    readWhole<Work>(entry(project, 'work', session), isWork) ?? { changes: [], told: [] },
  );
}

export function isLive({ owner, activeAtMs, tree, endsSilently }: Presence, nowMs: number): boolean {
  const alive = isAlive(owner);
  return alive !== false && nowMs - activeAtMs < (alive && !endsSilently ? ABANDONED_MS : IDLE_MS) && existsSync(tree);
}

/** The latest to act first. */
export function liveSessions(project: Project, nowMs: number): Presence[] {
  return presencesIn(project, 'live')
    .filter((one) => isLive(one, nowMs))
    .sort((a, b) => b.activeAtMs - a.activeAtMs);
}

/** The changes that `matters` picks among those of every live session but `session`, whose subagents are its own. */
export function othersChanges(
  project: Project,
  session: string,
  nowMs: number,
  matters: (change: Change) => boolean,
): { by: Presence; changes: Change[] }[] {
  return presencesIn(project, 'live').flatMap((by) => {
    const changes = by.session === session ? [] : workOf(project, by.session).changes.filter(matters);
    return changes.length > 0 && isLive(by, nowMs) ? [{ by, changes }] : [];
  });
}

export function keepPresence(project: Project, presence: Presence): void {
  writeState(entry(project, 'live', presence.session), presenceWith(toKept, project, presence));
}

export function changeWork(project: Project, session: string, change: (work: Work) => Work): void {
  writeState(entry(project, 'work', session), workWith(toKept, project, change(workOf(project, session))));
}

export function endSession(project: Project, session: string): void {
  const [live, ended] = [entry(project, 'live', session), entry(project, 'ended', session)];
  // Another work tree's sweep may get there first.
  inFolder(ended, () => existsSync(live) && renameSync(live, ended));
}

/** Moves the dead out of the readers' way, and forgets what is old. */
export function sweep(project: Project, nowMs: number): void {
  for (const one of presencesIn(project, 'live')) if (!isLive(one, nowMs)) endSession(project, one.session);
  for (const name of ['live', 'ended', 'work'] as const) removeOlder(folder(project, name), KEPT_MS);
}
