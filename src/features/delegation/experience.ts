import type { Window } from '../../engine/window.js';
import type { SessionEvent, ToolRequested } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import { changesFiles } from '../../events/values.js';
import { pushCapped } from '../../platform/lists.js';
import { beginFollowing, type FollowingWork, follow, type Reach, reachOf, stretchOf } from './following-work.js';
import { type Pace, tokensOf } from './pace.js';
import type { Delegation } from './projection.js';
import { medianSize, sizeOf } from './score.js';
import { type Suggestion, wasDelegated } from './suggestions.js';
import { SCORES } from './weights.js';
import { isWorth } from './worth.js';

const REMEMBERED_RESPONSES = 20;
/** Samples kept per session, so that one long session does not dominate. */
const MAX_SAMPLES = 12;

/** How a suggestion was received. */
export interface Response {
  session: string;
  /** Absent with no git identity, and from release 1. Such a response is the project's. */
  person?: string;
  pattern: Pattern;
  /** When the suggestion was made. */
  at: string;
  kind: 'welcomed' | 'refused' | 'ignored';
}

/** How far off the score was at a call that it found worth a suggestion, whether or not one was made. */
export interface Sample {
  reach: Reach;
  /** When the work ended. */
  at: string;
  /** The size of what followed, less the size that was expected. */
  surprise: number;
}

/** What a session teaches the delegation policy. */
export interface Experience {
  responses: Response[];
  samples: Sample[];
  following: (FollowingWork & { expected: number })[];
  /** The last episode and turn that were sampled. */
  sampled: Record<Reach, number>;
}

export function initialExperience(): Experience {
  return { responses: [], samples: [], following: [], sampled: { lookups: -1, work: -1 } };
}

/** How a suggestion was received. Undefined while it is open, or if a stored Always accepted it. */
export function responseTo(suggestion: Suggestion): Response | undefined {
  const { made, answer, stage, person } = suggestion;
  const about = { session: made.session, person, pattern: made.pattern, at: made.at };
  if (answer) return { ...about, kind: answer === 'yes' || answer === 'always' ? 'welcomed' : 'refused' };
  if (made.action === 'delegate') return undefined;
  if (wasDelegated(suggestion)) return { ...about, kind: 'welcomed' };
  return stage === 'ignored' ? { ...about, kind: 'ignored' } : undefined;
}

/**
 * What to sample from this call on, if the score would speak. It goes by the pace alone: the detector would slow
 * replay, and the registry's rules would make the projection depend on more than the ledger.
 */
function patternToSample({ kind }: ToolRequested, pace: Pace, sampled: Experience['sampled']): Pattern | undefined {
  if (kind !== 'lookup' && !changesFiles(kind)) return undefined;
  const pattern = kind === 'lookup' ? 'exploration' : 'implementation';
  const reach = reachOf(pattern);
  return sampled[reach] !== stretchOf(reach, pace) && isWorth(pattern, SCORES[pattern], pace) ? pattern : undefined;
}

function noteResponse({ responses }: Experience, id: string, suggestions: readonly Suggestion[]): void {
  const suggestion = suggestions.find(({ made }) => made.id === id);
  const response = suggestion && responseTo(suggestion);
  if (!response) return;
  const held = responses.find(({ at, pattern }) => at === response.at && pattern === response.pattern);
  if (held) Object.assign(held, response);
  else pushCapped(responses, response, REMEMBERED_RESPONSES);
}

/** Folds in a main agent's event, after the pace, the suggestions and the window have. */
export function evolveExperience(
  { experience, pace, suggestions }: Delegation,
  event: SessionEvent,
  window: Window,
): void {
  const { following, samples, sampled } = experience;
  if ('suggestion' in event) noteResponse(experience, event.suggestion, suggestions);
  // Drop unfinished samples: a delegation changes the work that follows.
  if (event.type === 'delegation.started') following.length = 0;
  for (let at = following.length - 1; at >= 0; at--) {
    const work = following[at] as Experience['following'][number];
    if (follow(work, event, pace, window) && event.type !== 'turn.ended') continue;
    samples.push({ reach: work.reach, at: event.at, surprise: sizeOf(tokensOf(work.chars)) - work.expected });
    following.splice(at, 1);
  }
  if (event.type !== 'tool.requested' || samples.length >= MAX_SAMPLES) return;
  const pattern = patternToSample(event, pace, sampled);
  if (!pattern) return;
  const reach = reachOf(pattern);
  sampled[reach] = stretchOf(reach, pace);
  following.push({ ...beginFollowing(reach, pace), expected: medianSize(SCORES[pattern], pace) });
}
