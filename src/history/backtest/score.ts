import { type Estimate, PATTERNS, type Pattern } from '../../events/values.js';
import { tokensOf } from '../../features/delegation/pace.js';
import { WORTH_TOKENS } from '../../features/delegation/score.js';
import { sumOf } from '../../platform/lists.js';
import type { Trial, Tried } from './trial.js';

/** Shares are null where there is nothing to divide by. */
export interface Figures {
  suggestions: number;
  /** The share of suggestions that enough work followed. */
  precision: number | null;
  withinEstimate: number | null;
  /** The mean estimate, and the middle half of what really followed. */
  estimated: Estimate | null;
  followed: Estimate | null;
}

export interface Score extends Figures {
  settings: string;
  /** Calls by main agents. */
  calls: number;
  per100Calls: number | null;
  lookupTokensCovered: number | null;
  patterns: Record<Pattern, Figures>;
}

const share = (part: number, whole: number): number | null => (whole ? Number((part / whole).toFixed(3)) : null);

export const followedTokens = ({ work }: Tried): number => tokensOf(work.chars);

/** The first and third quartile, rounded outwards, since few values understate a spread. */
function middleHalf(values: readonly number[]): Estimate {
  const sorted = values.toSorted((a, b) => a - b);
  const outside = Math.floor((sorted.length - 1) / 4);
  return { low: sorted[outside] ?? 0, high: sorted.at(-1 - outside) ?? 0 };
}

function figuresOf(tried: readonly Tried[]): Figures {
  const count = tried.length;
  const isWithin = (one: Tried): boolean =>
    one.made.estimate.low <= followedTokens(one) && followedTokens(one) <= one.made.estimate.high;
  const mean = (end: keyof Estimate): number => Math.round(sumOf(tried, ({ made }) => made.estimate[end]) / count);
  return {
    suggestions: count,
    precision: share(tried.filter((one) => followedTokens(one) >= WORTH_TOKENS).length, count),
    withinEstimate: share(tried.filter(isWithin).length, count),
    estimated: count > 0 ? { low: mean('low'), high: mean('high') } : null,
    followed: count > 0 ? middleHalf(tried.map(followedTokens)) : null,
  };
}

export function scoreOf(trial: Trial): Score {
  const { name, calls, tried } = trial;
  const patterns = PATTERNS.map((pattern) => [
    pattern,
    figuresOf(tried.filter(({ made }) => made.pattern === pattern)),
  ]);
  return {
    settings: name,
    calls,
    per100Calls: share(100 * tried.length, calls),
    ...figuresOf(tried),
    lookupTokensCovered: share(trial.coveredChars(), trial.lookupChars),
    patterns: Object.fromEntries(patterns),
  };
}
