import type { Estimate, Pattern } from '../../events/values.js';
import { reachOf } from './following-work.js';
import type { Learned } from './learning.js';
import { TYPICAL } from './tuned.js';

/** The public figures weigh as much as this many of the project's own samples. */
const PRIOR_SAMPLES = 20;

/** Rounds to the precision that an estimate has. */
function rounded(tokens: number): number {
  const step = tokens < 10_000 ? 100 : 1000;
  return Math.round(tokens / step) * step;
}

/** Tokens a subagent would keep out of context: the public figures, blended with the project's own samples. */
export function estimateFor(pattern: Pattern, { followed }: Learned): Estimate {
  const own = followed[reachOf(pattern)];
  const weight = own.samples / (own.samples + PRIOR_SAMPLES);
  const blend = (end: keyof Estimate): number => rounded(weight * own[end] + (1 - weight) * TYPICAL[pattern][end]);
  return { low: blend('low'), high: blend('high') };
}

export function levelOf({ low, high }: Estimate): 'low' | 'medium' | 'high' {
  const middle = (low + high) / 2;
  if (middle < 3000) return 'low';
  return middle < 10_000 ? 'medium' : 'high';
}
