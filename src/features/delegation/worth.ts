/** The default judgement of a pattern that holds, and its reason in words. */
import type { Pattern } from '../../events/values.js';
import { plural } from '../../platform/text.js';
import type { DelegationRule } from './options.js';
import { type Pace, tokensOf } from './pace.js';
import type { DetectedPattern } from './pattern-detector.js';
import { isMet, type Judgement } from './rules.js';
import { chanceOf, type Score } from './score.js';

const FEWEST_READS = 2;
/** Lookups that leave the whole context smaller than this are no exploration yet. A search says much in few tokens. */
const SLIGHT_TOKENS = { files: 700, searches: 100 };

/** A session's first calls may be too small to move the score, so there each pattern's plainest form is enough. */
const SHORT_SESSION_CALLS = 20;
const PLAINEST_FORMS: DelegationRule[] = [
  { pattern: 'exploration', maxEdits: 3, minCount: 7 },
  { pattern: 'implementation', minFiles: 5 },
  { pattern: 'refactoring', minConfidence: 0.9 },
  { pattern: 'debugging', minCount: 3 },
];

/** Whether the score applies to this moment. It was fitted on no others. */
export function isScored(pattern: Pattern, pace: Pace): boolean {
  if (pattern !== 'exploration') return true;
  const hasResults = pace.episodeReads > pace.reading.length;
  const isSlight = hasResults && tokensOf(pace.contextChars) < SLIGHT_TOKENS[pace.newChars > 0 ? 'files' : 'searches'];
  return pace.episodeReads >= FEWEST_READS && !isSlight;
}

export function isWorth(pattern: Pattern, score: Score, pace: Pace): boolean {
  return isScored(pattern, pace) && chanceOf(score, pace) >= score.threshold;
}

function progressOf(pattern: Pattern, pace: Pace): string {
  if (pattern !== 'exploration') {
    return `the agent has spent ${plural(tokensOf(pace.turnChars), 'token')} on tools since your prompt`;
  }
  const edits =
    pace.turnEdits > 0 ? `${plural(pace.turnEdits, 'edit')} since your prompt` : 'no edit since your prompt';
  return `the agent is ${plural(pace.sessionCalls, 'call')} into the session, with ${edits} and ${plural(pace.episodeLookups, 'lookup')} in a row`;
}

/** To the nearest five, since the score is no finer, and never certain. */
export function describeChance(pattern: Pattern, chance: number): string {
  const percent = Math.min(95, Math.max(5, Math.round(chance * 20) * 5));
  const work = pattern === 'exploration' ? 'reading' : 'work';
  return `the chance that enough ${work} follows to be worth a subagent is about ${percent}%`;
}

export function judgeByScore(score: Score, pattern: DetectedPattern, pace: Pace): Judgement {
  const { type } = pattern;
  const chance = chanceOf(score, pace);
  const reason = `${progressOf(type, pace)}, so ${describeChance(type, chance)}`;
  if (isWorth(type, score, pace)) return { met: true, text: reason };
  if (pace.sessionCalls <= SHORT_SESSION_CALLS && isMet(PLAINEST_FORMS, pattern, pace)) {
    return { met: true, text: `this is plainly ${type}, early in the session, and ${describeChance(type, chance)}` };
  }
  if (!isScored(type, pace)) return { met: false, text: 'the agent has read too little so far to tell' };
  return { met: false, text: `${reason}, which is too low to interrupt` };
}
