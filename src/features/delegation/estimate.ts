import type { Estimate, Pattern } from '../../events/values.js';
import { reachOf } from './following-work.js';
import type { Learned } from './learning.js';
import type { Pace } from './pace.js';
import { medianSize, rangeAround, type Scores } from './score.js';

/** The score weighs as much as this many of the project's own samples. */
const PRIOR_SAMPLES = 20;

/** Rounds to the precision that an estimate has. */
function rounded(tokens: number): number {
  const step = tokens < 10_000 ? 100 : 1000;
  return Math.round(tokens / step) * step;
}

/** Tokens a subagent would keep out of context: the score's range, moved by how far off it has been in this project. */
export function estimateFor(pattern: Pattern, scores: Scores, pace: Pace, { surprise }: Learned): Estimate {
  const { median, samples } = surprise[reachOf(pattern)];
  const size = medianSize(scores[pattern], pace) + (median * samples) / (samples + PRIOR_SAMPLES);
  const { low, high } = rangeAround(size, scores[pattern]);
  return { low: rounded(low), high: rounded(high) };
}

export function levelOf({ low, high }: Estimate): 'low' | 'medium' | 'high' {
  const middle = (low + high) / 2;
  if (middle < 3000) return 'low';
  return middle < 10_000 ? 'medium' : 'high';
}
