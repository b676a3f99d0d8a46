/** Whose a file's uncommitted changes are. */

import { join } from 'node:path';
import type { Span, Stretch } from '../../engine/workspace/authorship-memory.js';
import type { Files, Place } from '../../engine/workspace/workspace.js';
import { isOrchestration } from '../../platform/fingerprint.js';
import { fileKey } from '../../platform/fnv.js';
import type { GitState } from '../../platform/git-state.js';
import { lazy, unique } from '../../platform/lists.js';

const MAX_STRETCHES = 16;
const MAX_HASHES = 32;

/** Stands for content that no hook saw. */
export const UNKNOWN = '?';

/** A file as git names it. */
export interface GitFile {
  git: GitState;
  path: string;
}

/** What a file is compared with: a commit, or with `''` the index. */
export type Base = 'HEAD' | '';

export const hashOf = (files: Files, place: Place): string => files.content(place)?.hash ?? '';

export const placeOf = (files: Files, { git, path }: GitFile): Place => files.named(join(git.top, path));

export const lengthOf = ({ fromMs, toMs }: Span): number => toMs - fromMs;

/** The command during which a file last changed. Of several that were running, the shortest is the likeliest. */
export function commandBehind(files: Files, file: GitFile): { session: string; span: Span } | undefined {
  // Hooks write there in the course of every command.
  if (isOrchestration(file.path)) return undefined;
  const atMs = files.changedAtMs(placeOf(files, file));
  return files.authorship
    .commandsSince(file.git.top, atMs)
    .flatMap(({ session, spans }) =>
      spans.filter(({ fromMs, toMs }) => fromMs <= atMs && atMs <= toMs).map((span) => ({ session, span })),
    )
    .sort((a, b) => lengthOf(a.span) - lengthOf(b.span))[0];
}

/** The stretches on record, and after them that of a command whose change only the file's time shows. */
export function stretchesOf(files: Files, place: Place): Stretch[] {
  const stretches = files.authorship.stretches(place.absolute);
  const isExplained = stretches.length > 0 && stretches.at(-1)?.hashes.at(-1) === hashOf(files, place);
  const file = !isExplained && files.inGit(place);
  const ran = file && commandBehind(files, file);
  if (!ran) return stretches;
  return [...stretches, { session: ran.session, hashes: [UNKNOWN, hashOf(files, place)], atMs: ran.span.toMs }];
}

export function withChange(stretches: readonly Stretch[], change: Stretch): Stretch[] {
  const last = stretches.at(-1);
  const [found, left = ''] = change.hashes;
  if (last?.session !== change.session) return [...stretches, change].slice(-MAX_STRETCHES);
  if (last.hashes.at(-1) === left) return [...stretches];
  if (last.hashes.at(-1) !== found) return [...stretches, change].slice(-MAX_STRETCHES);
  const [first = UNKNOWN, ...later] = [...last.hashes, left];
  return [...stretches.slice(0, -1), { ...change, hashes: [first, ...later.slice(-MAX_HASHES)] }];
}

/** Those of `sessions` that have a share in how a file differs from `base`. It must differ. */
export function authorsAmong(files: Files, file: GitFile, base: Base, sessions: readonly string[]): string[] {
  const place = placeOf(files, file);
  const stretches = stretchesOf(files, place);
  const oldest = stretches.findIndex(({ session }) => sessions.includes(session));
  const clean = lazy(() => file.git.hashesIn(base, file.path));
  const committedAtMs = lazy(() => file.git.committedAtMs(file.path));
  const candidates = oldest < 0 ? [] : stretches.slice(oldest).reverse();
  const authors: string[] = [];
  for (const [age, { session, hashes, atMs }] of candidates.entries()) {
    const left = hashes.at(-1) ?? UNKNOWN;
    const isCurrent = age === 0 && left === hashOf(files, place);
    if (!isCurrent && (clean().includes(left) || atMs < committedAtMs())) break;
    authors.push(session);
    if (age + 1 < candidates.length && hashes.some((hash) => clean().includes(hash))) break;
  }
  return unique(authors).filter((session) => sessions.includes(session));
}

/** Whether the file was clean at a survey, and only the session's surveyed commands have changed it since. */
export function isFromOwnCommands(files: Files, file: GitFile, session: string, foreign: readonly string[]): boolean {
  const ran = !foreign.includes(fileKey(file.path)) && commandBehind(files, file);
  if (!ran || ran.session !== session || !ran.span.surveyed) return false;
  const stretches = files.authorship.stretches(placeOf(files, file).absolute);
  return !stretches.some((stretch) => stretch.session !== session && stretch.atMs >= ran.span.fromMs);
}

/** Whether nobody but the session has a share in how a file differs from `base`. */
export function isOnlyBy(files: Files, file: GitFile, base: Base, session: string): boolean {
  const place = placeOf(files, file);
  const last = files.authorship.stretches(place.absolute).at(-1);
  if (last?.session === session && last.hashes.at(-1) === hashOf(files, place)) {
    if (file.git.hashesIn(base, file.path).some((hash) => last.hashes.includes(hash))) return true;
  }
  return isFromOwnCommands(files, file, session, files.authorship.commands(file.git.top, session).foreign);
}
