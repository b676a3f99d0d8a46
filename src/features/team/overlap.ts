/** Tells an agent that a file which it has just changed is being changed on another branch too. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import { SENDER } from '../../engine/signal.js';
import { fileKey } from '../../platform/fnv.js';
import { groupBy, unique } from '../../platform/lists.js';
import { listed, oneLine } from '../../platform/text.js';
import { changesOf, MOST_CHANGES, standing, withChanges } from './changes.js';
import { type Change, changeWork, othersChanges, type Presence, workOf } from './registry.js';
import { nameOf, onBranch } from './wording.js';

const MOST = { sessions: 3, files: 5 };

interface Overlap {
  by: Presence;
  theirs: Change;
}

/** Not once this branch has had their version, as after a merge. */
function collides(mine: Change, theirs: Change): boolean {
  const isApart = mine.tree !== theirs.tree && (mine.branch === undefined || mine.branch !== theirs.branch);
  return mine.path === theirs.path && isApart && !(mine.found && mine.found.hash === theirs.hash);
}

function describe(overlaps: readonly Overlap[]): string {
  const groups = [...groupBy(overlaps, ({ by, theirs }) => `${by.session} ${theirs.branch} ${theirs.intent}`).values()];
  const sentences = groups.slice(0, MOST.sessions).map((group) => {
    const { by, theirs } = group[0] as Overlap;
    const files = listed(unique(group.map((one) => one.theirs.path)), MOST.files);
    const intent = theirs.intent ? `, under intent ${theirs.intent}` : '';
    return `${nameOf(by)} has also changed ${files} ${onBranch(theirs.branch)}${intent}`;
  });
  const more = groups.length > MOST.sessions ? '; "orch who" lists more' : '';
  return oneLine(
    `${SENDER}: ${sentences.join('; ')}${more}. Nothing is blocked. The branches may conflict when merged, so keep your change there small and tell the user.`,
  );
}

/** It speaks after the call, which every host allows, and only if the file did change. */
export const overlap: Middleware = {
  name: 'overlap',
  stage: 'advise',

  post(step): Outcome | undefined {
    const { project, facts, nowMs } = step;
    const { session, agent } = step.signal;
    const { files } = step.workspace;
    if (!project?.repository || !files || facts.kind === 'lookup') return undefined;
    const made = existsSync(join(project.repository.commonDir, 'worktrees')) ? changesOf(step) : [];
    if (made.length === 0) return undefined;
    const work = workOf(project, session);
    const markOf = ({ path }: Change): string => fileKey(`${agent} ${path}`);
    const latest = withChanges(work.changes, made).slice(-made.length);
    const untold = latest.filter((change) => !work.told.includes(markOf(change)) && standing(change, files));
    if (untold.length === 0) return undefined;
    const paths = new Set(untold.map(({ path }) => path));
    const overlaps = othersChanges(project, session, nowMs, ({ path }) => paths.has(path)).flatMap(({ by, changes }) =>
      changes
        .flatMap((change) => standing(change, files) ?? [])
        .filter((theirs) => untold.some((mine) => collides(mine, theirs)))
        .map((theirs) => ({ by, theirs })),
    );
    if (overlaps.length === 0) return undefined;
    const marks = overlaps.map(({ theirs }) => markOf(theirs));
    const effect = (): void =>
      changeWork(project, session, (held) => ({
        ...held,
        told: unique([...held.told, ...marks]).slice(-MOST_CHANGES),
      }));
    return { context: describe(overlaps), effect };
  },
};
