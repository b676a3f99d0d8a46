import { isSameReply, type Window } from '../../engine/window.js';
import type { SessionEvent } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import type { Pace } from './pace.js';

/** In public sessions no new reply brought a call sooner than this after a result. */
const FASTEST_REPLY_MS = 1500;

/** What a subagent could take over: the rest of an episode's lookups, or the rest of a turn's calls. */
export type Reach = 'lookups' | 'work';

/** The work after a call, counted from the model's next reply: the same reply's calls were already decided. */
export interface FollowingWork {
  reach: Reach;
  /** The number of its episode or turn. */
  stretch: number;
  /** That episode's or turn's size when the next reply began. */
  from: number | undefined;
  chars: number;
}

export function reachOf(pattern: Pattern): Reach {
  return pattern === 'exploration' ? 'lookups' : 'work';
}

export function stretchOf(reach: Reach, pace: Pace): number {
  return reach === 'lookups' ? pace.episode : pace.turn;
}

export function beginFollowing(reach: Reach, pace: Pace): FollowingWork {
  return { reach, stretch: stretchOf(reach, pace), from: undefined, chars: 0 };
}

/** Whether a call came in the same reply of the model as the one before it, as far as the ledger shows. */
function seemsSameReply({ at }: SessionEvent, pace: Pace, window: Window): boolean {
  return isSameReply(window) || Date.parse(at) - Date.parse(pace.resultAt) < FASTEST_REPLY_MS;
}

/**
 * Counts a main agent's event, once `pace` and `window` have it. False when the episode or turn is over.
 * `sameReply` is given where a transcript says so.
 */
export function follow(
  work: FollowingWork,
  event: SessionEvent,
  pace: Pace,
  window: Window,
  sameReply?: boolean,
): boolean {
  const { reach } = work;
  if (stretchOf(reach, pace) !== work.stretch) return false;
  const size = reach === 'lookups' ? pace.episodeChars : pace.turnChars;
  if (
    work.from === undefined &&
    event.type === 'tool.requested' &&
    !(sameReply ?? seemsSameReply(event, pace, window))
  ) {
    work.from = reach === 'lookups' ? size : size - event.inputChars;
  }
  if (work.from !== undefined) work.chars = size - work.from;
  return true;
}
