/** The moments of past sessions at which the score would be asked, each with the work that really followed. */
import { projectionsOf } from '../../src/engine/pipeline.js';
import { DEFAULTS } from '../../src/engine/settings/settings.js';
import type { Pattern } from '../../src/events/values.js';
import { beginFollowing, type FollowingWork, follow, reachOf } from '../../src/features/delegation/following-work.js';
import { delegation } from '../../src/features/delegation/index.js';
import type { Pace } from '../../src/features/delegation/pace.js';
import { candidates, continues } from '../../src/features/delegation/policy.js';
import { activityIn } from '../../src/features/delegation/projection.js';
import { isScored } from '../../src/features/delegation/worth.js';
import { NO_INTENTS } from '../../src/features/intents/intent.js';
import { Backtest } from '../../src/history/backtest/backtest.js';
import type { PastEvent } from '../../src/history/backtest/trial.js';
import { transcriptsAt } from '../../src/history/import/discover.js';
import { newTally } from '../../src/history/import/transcript-file.js';
import { groupBy } from '../../src/platform/lists.js';
import { SessionFold } from '../../src/store/index.js';

export interface Moment {
  pattern: Pattern;
  session: string;
  atMs: number;
  pace: Pace;
  work: FollowingWork;
}

/** The sessions of one owner's repositories, which are always left out together. */
export interface Owner {
  name: string;
  history: PastEvent[];
  calls: number;
  moments: Moment[];
}

function momentsOf(history: readonly PastEvent[]): Moment[] {
  const fold = SessionFold.empty(projectionsOf([delegation]), '');
  const state = activityIn(fold);
  const moments: Moment[] = [];
  let open: FollowingWork[] = [];
  for (const { event, sameReply } of history) {
    fold.add(event);
    open = open.filter((work) => follow(work, event, state.pace, state.window, sameReply));
    if (event.type !== 'tool.requested') continue;
    for (const { type: pattern } of candidates(state, true)) {
      if (!continues(pattern, event.kind) || !isScored(pattern, state.pace)) continue;
      const work = beginFollowing(reachOf(pattern), state.pace);
      open.push(work);
      moments.push({ pattern, session: event.session, atMs: Date.parse(event.at), pace: { ...state.pace }, work });
    }
  }
  return moments;
}

export async function readOwner(name: string, folders: readonly string[]): Promise<Owner> {
  const history: PastEvent[] = [];
  const { recordings } = await transcriptsAt(folders);
  const context = { settings: DEFAULTS, intents: NO_INTENTS, roots: [] };
  await new Backtest([{ play: (past) => void history.push(past) }], []).overTranscripts(
    recordings,
    context,
    newTally(),
  );
  return {
    name,
    history,
    calls: history.filter(({ event }) => event.type === 'tool.requested').length,
    moments: [...groupBy(history, ({ event }) => event.session).values()].flatMap(momentsOf),
  };
}
