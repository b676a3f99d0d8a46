/**
 * The learned score: how much more work follows a moment. One logistic curve gives both the chance that a subagent is
 * worth it and the range of an estimate. `docs/delegation-figures.md` has the method and the figures.
 */
import type { Estimate, Pattern } from '../../events/values.js';
import { sumOf } from '../../platform/lists.js';
import { type Pace, tokensOf } from './pace.js';

/** The least following work that makes a suggestion worth a question. */
export const WORTH_TOKENS = 2000;
/** Added to a number of tokens before its logarithm is taken, so that none and a few hundred count alike. */
const SMALL_TOKENS = 1000;

const thousands = (chars: number): number => tokensOf(chars) / SMALL_TOKENS;

/** What a score may go by. Each enters as `log1p` of its value. */
const INPUTS = {
  sessionCalls: (pace) => pace.sessionCalls,
  turnEdits: (pace) => pace.turnEdits,
  episodeCalls: (pace) => pace.episodeCalls,
  episodeReads: (pace) => pace.episodeReads,
  episodeTokens: (pace) => thousands(pace.episodeChars),
  turnTokens: (pace) => thousands(pace.turnChars),
  contextTokens: (pace) => thousands(pace.contextChars),
} satisfies Record<string, (pace: Pace) => number>;

export type Input = keyof typeof INPUTS;

export interface Curve {
  bias: number;
  weights: Partial<Record<Input, number>>;
  /** How fast the log odds fall as more work is asked for. */
  falloff: number;
}

export interface Score extends Curve {
  /** The least chance at which the pattern is suggested. */
  threshold: number;
  /** Half of all outcomes lie within this of the median size. */
  spread: number;
}

export type Scores = Record<Pattern, Score>;

export const inputAt = (input: Input, pace: Pace): number => Math.log1p(INPUTS[input](pace));

/** A number of tokens on the curve's axis, where `WORTH_TOKENS` is 0. */
export const sizeOf = (tokens: number): number => Math.log((tokens + SMALL_TOKENS) / (WORTH_TOKENS + SMALL_TOKENS));

const tokensAt = (size: number): number => Math.max(0, (WORTH_TOKENS + SMALL_TOKENS) * Math.exp(size) - SMALL_TOKENS);

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

function logOddsOf({ bias, weights }: Curve, pace: Pace): number {
  return bias + sumOf(Object.entries(weights), ([input, weight]) => weight * inputAt(input as Input, pace));
}

/** The chance that `WORTH_TOKENS` or more of such work follow. */
export function chanceOf(curve: Curve, pace: Pace): number {
  return logistic(logOddsOf(curve, pace));
}

/** The size that half of all outcomes reach. */
export function medianSize(curve: Curve, pace: Pace): number {
  return logOddsOf(curve, pace) / curve.falloff;
}

/** The middle half of the outcomes around a median size. */
export function rangeAround(size: number, { spread }: Score): Estimate {
  return { low: tokensAt(size - spread), high: tokensAt(size + spread) };
}
