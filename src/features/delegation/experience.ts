import type { SessionState } from '../../engine/session.js';
import type { SessionEvent, ToolRequested } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import { pushCapped } from '../../platform/lists.js';
import { beginFollowing, type FollowingWork, follow, type Reach, stretchOf } from './following-work.js';
import { changesFiles, type Pace } from './pace.js';
import { type Suggestion, wasDelegated } from './suggestions.js';

const REMEMBERED_RESPONSES = 20;
/** Later ones are dropped, so that one long session does not speak for the project. */
const MAX_SAMPLES = 12;

/** How a suggestion was received. */
export interface Response {
  session: string;
  pattern: Pattern;
  /** When the suggestion was made. */
  at: string;
  kind: 'welcomed' | 'refused' | 'ignored';
}

/** How much followed a moment like those at which `orch` speaks, whether or not it did. */
export interface Sample {
  reach: Reach;
  /** When the work ended. */
  at: string;
  chars: number;
}

/** What a session teaches the delegation policy. */
export interface Experience {
  responses: Response[];
  samples: Sample[];
  following: FollowingWork[];
  /** The last episode and turn that gave a moment. */
  sampled: Record<Reach, number>;
}

export function initialExperience(): Experience {
  return { responses: [], samples: [], following: [], sampled: { lookups: -1, work: -1 } };
}

/** Undefined while it is open, and under a stored Always, which is no news. */
export function responseTo(suggestion: Suggestion): Response | undefined {
  const { made, answer, stage } = suggestion;
  const about = { session: made.session, pattern: made.pattern, at: made.at };
  if (answer) return { ...about, kind: answer === 'yes' || answer === 'always' ? 'welcomed' : 'refused' };
  if (made.action === 'delegate') return undefined;
  if (wasDelegated(suggestion)) return { ...about, kind: 'welcomed' };
  return stage === 'ignored' ? { ...about, kind: 'ignored' } : undefined;
}

/**
 * The tuned rules in outline. Running the detector on every event would slow replay, and going by the registry
 * would make the projection depend on more than the ledger.
 */
function momentAt({ kind }: ToolRequested, pace: Pace): Reach | undefined {
  if (changesFiles(kind)) return pace.turnEdits >= 4 && pace.turnChars >= 14_000 ? 'work' : undefined;
  const isExploring = (pace.contextEdits <= 2 && pace.newFiles >= 2) || pace.newChars >= 17_000;
  return kind === 'lookup' && pace.episodeLookups >= 5 && isExploring ? 'lookups' : undefined;
}

function noteResponse({ responses }: Experience, id: string, state: SessionState): void {
  const suggestion = state.suggestions.find(({ made }) => made.id === id);
  const response = suggestion && responseTo(suggestion);
  if (!response) return;
  const held = responses.find(({ at, pattern }) => at === response.at && pattern === response.pattern);
  if (held) held.kind = response.kind;
  else pushCapped(responses, response, REMEMBERED_RESPONSES);
}

/** `state` already has `event` folded in. */
export function evolveExperience(experience: Experience, event: SessionEvent, state: SessionState): void {
  if (event.agent !== undefined) return;
  const { following, samples, sampled } = experience;
  if ('suggestion' in event) noteResponse(experience, event.suggestion, state);
  // What follows a delegation does not show what would have followed without it.
  if (event.type === 'delegation.started') following.length = 0;
  for (let at = following.length - 1; at >= 0; at--) {
    const followed = following[at] as FollowingWork;
    if (follow(followed, event, state) && event.type !== 'turn.ended') continue;
    samples.push({ reach: followed.reach, at: event.at, chars: followed.chars });
    following.splice(at, 1);
  }
  if (event.type !== 'tool.requested' || samples.length >= MAX_SAMPLES) return;
  const reach = momentAt(event, state.pace);
  if (!reach || sampled[reach] === stretchOf(reach, state.pace)) return;
  sampled[reach] = stretchOf(reach, state.pace);
  following.push(beginFollowing(reach, state.pace));
}
