/** Notes which session changed a file, so that an agent's own changes can be told from everyone else's. */

import { changedBy, MAX_FOLLOWED } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { unmasked } from '../../engine/pipeline.js';
import type { Span, Watched } from '../../engine/workspace/authorship-memory.js';
import type { Files, Place } from '../../engine/workspace/workspace.js';
import { fileKey } from '../../platform/fnv.js';
import { pushCapped, unique, unlessEmpty } from '../../platform/lists.js';
import { hashOf, stretchesOf, UNKNOWN, withChange } from './authors.js';
import { callKey, changedDuring, commandsOf, type Difference, runsGit, treesOf } from './commands.js';

const MAX_WATCHED = 200;
const MAX_SPANS = 300;
const MAX_CONFLICTS = 200;
const MERGING = 'merge rebase pull cherry-pick revert am stash';

type Effect = () => void;

const all = (effects: readonly Effect[]): Outcome | undefined =>
  effects.length > 0 ? { effect: () => effects.map((effect) => effect()) } : undefined;

/** The next change will overwrite the file's time, which may be all that shows whose the last one was. */
function settling(files: Files, place: Place): Effect[] {
  const stretches = stretchesOf(files, place);
  const last = stretches.at(-1);
  if (last?.hashes[0] !== UNKNOWN || last.hashes.length > 2) return [];
  const { authorship } = files;
  return [() => authorship.keepStretches(place.absolute, withChange(authorship.stretches(place.absolute), last))];
}

function starting(step: CallStep<'pre'>, files: Files): Effect[] {
  const { authorship } = files;
  const { session } = step.signal;
  const renewed = new Map<string, Watched>();
  const found = authorship.watched(session).map((watched) => {
    const { absolute } = watched;
    const stamp = files.stamp(absolute);
    if (stamp !== watched.stamp) renewed.set(absolute, { absolute, stamp, hash: hashOf(files, files.named(absolute)) });
    return renewed.get(absolute) ?? watched;
  });
  const effect = (): void => {
    authorship.keepStart(callKey(step), { atMs: step.nowMs, found, surveyed: [] });
    if (renewed.size === 0) return;
    const watched = authorship.watched(session).map((one) => renewed.get(one.absolute) ?? one);
    authorship.keepWatched(session, watched);
  };
  return [effect, ...[...renewed.keys()].flatMap((absolute) => settling(files, files.named(absolute)))];
}

function ending(step: CallStep<'post'>, files: Files): Effect[] {
  const { authorship } = files;
  const start = authorship.startOf(callKey(step));
  if (!start) return [];
  const trees = step.signal.result.status === 'rejected' ? [] : treesOf(step, files);
  const spans = trees.map((git): Effect => {
    const span: Span = {
      fromMs: start.atMs,
      // A file's time is finer than the clock's.
      toMs: step.nowMs + 1,
      surveyed: start.surveyed.includes(git.top) || undefined,
      conflicts: runsGit(step, MERGING) ? unlessEmpty(git.conflicts().slice(0, MAX_CONFLICTS).map(fileKey)) : undefined,
    };
    return () => {
      const commands = authorship.commands(git.top, step.signal.session);
      pushCapped(commands.spans, span, MAX_SPANS);
      authorship.keepCommands(git.top, commands);
    };
  });
  return [...spans, () => authorship.keepStart(callKey(step), undefined)];
}

function changesOf(step: CallStep<'post'>, files: Files): Difference[] {
  const during = changedDuring(step, files);
  const named = changedBy(step.facts, step.signal, files)
    .filter(({ target }) => !during.some(({ place }) => place.absolute === target.absolute))
    .map(({ target, before, after }) => ({
      place: target,
      found: before ? (before.hash ?? '') : UNKNOWN,
      left: after?.hash ?? '',
    }));
  // A stash moves changes, which stay whose they were.
  return [...named, ...(runsGit(step, 'stash') ? [] : during.filter(({ found }) => found !== UNKNOWN))];
}

function watching({ authorship }: Files, session: string, places: readonly Place[]): Effect {
  return () => {
    const watched = authorship.watched(session);
    const known = new Set(watched.map(({ absolute }) => absolute));
    const added = unique(places.map(({ absolute }) => absolute)).filter((absolute) => !known.has(absolute));
    if (added.length === 0) return;
    authorship.keepWatched(session, [...watched, ...added.map((absolute) => ({ absolute }))].slice(-MAX_WATCHED));
  };
}

const noteAuthors: Middleware = {
  name: 'authorship',
  stage: 'advise',

  pre(step): Outcome | undefined {
    const { files } = step.workspace;
    if (!files) return undefined;
    const targets = inRepository(step.facts.writes).slice(0, MAX_FOLLOWED);
    const started = commandsOf(step).length > 0 ? starting(step, files) : [];
    return all([...started, ...targets.flatMap((target) => settling(files, target))]);
  },

  post(step): Outcome | undefined {
    const { facts, signal, nowMs: atMs } = step;
    const { files } = step.workspace;
    if (!files) return undefined;
    const { authorship } = files;
    const { session } = signal;
    const changes = changesOf(step, files);
    const touched = [...inRepository(facts.reads), ...changes.map(({ place }) => place)];
    return all([
      ...changes.map(({ place: { absolute }, found, left }) => () => {
        const stretches = withChange(authorship.stretches(absolute), { session, hashes: [found, left], atMs });
        authorship.keepStretches(absolute, stretches);
      }),
      ...(touched.length > 0 ? [watching(files, session, unmasked(step, touched))] : []),
      ...(commandsOf(step).length > 0 ? ending(step, files) : []),
    ]);
  },
};

export const authorship: Feature = { middleware: [noteAuthors] };
