/** Chooses the score's inputs, thresholds and spreads, each by how it does on owners that the weights were not fitted to. */
import { PATTERNS, type Pattern } from '../../src/events/values.js';
import { DEFAULT_OPTIONS } from '../../src/features/delegation/defaults.js';
import { type Reach, reachOf } from '../../src/features/delegation/following-work.js';
import { tokensOf } from '../../src/features/delegation/pace.js';
import {
  type Curve,
  chanceOf,
  type Input,
  medianSize,
  type Scores,
  sizeOf,
  WORTH_TOKENS,
} from '../../src/features/delegation/score.js';
import { medianOf, sumOf } from '../../src/platform/lists.js';
import { fitCurve } from './curve.js';
import type { Moment, Owner } from './moments.js';

const CANDIDATE_INPUTS: Record<Reach, Input[][]> = {
  lookups: [
    ['turnEdits'],
    ['turnEdits', 'sessionCalls'],
    ['turnEdits', 'contextTokens'],
    ['turnEdits', 'sessionCalls', 'episodeReads'],
    ['turnEdits', 'sessionCalls', 'episodeCalls'],
    ['turnEdits', 'sessionCalls', 'episodeTokens'],
    ['turnEdits', 'sessionCalls', 'episodeReads', 'episodeTokens', 'turnTokens', 'contextTokens'],
  ],
  work: [
    ['turnTokens'],
    ['turnEdits'],
    ['turnTokens', 'turnEdits'],
    ['turnTokens', 'sessionCalls'],
    ['turnTokens', 'contextTokens'],
  ],
};

/** What one more input must take off the log loss of owners left out. */
const LOSS_PER_INPUT = 0.005;
/** The patterns that edit have few moments each, so each also learns from the others', at this weight. */
const BORROWED_WEIGHT = 0.5;
/** A subagent's prompt and report, which come back into the main context. */
const DELEGATION_TOKENS = 3500;
/** How often a person may be asked. */
const QUESTIONS_PER_100_CALLS: Record<Reach, number> = { lookups: 1.15, work: 1.05 };
const THRESHOLDS = Array.from({ length: 90 }, (_, at) => (at + 10) / 100);

const followed = ({ work }: Moment): number => tokensOf(work.chars);

const momentsIn = (owners: readonly Owner[], reach: Reach): Moment[] =>
  owners.flatMap(({ moments }) => moments.filter(({ work }) => work.reach === reach));

const best = <T>(options: readonly T[], merit: (option: T) => number): T =>
  options.map((option) => ({ option, merit: merit(option) })).reduce((a, b) => (b.merit > a.merit ? b : a)).option;

export interface Choice {
  inputs: Input[];
  /** How many questions the best threshold led to. */
  questions: number;
  spread: number;
}

interface Forecast extends Moment {
  chance: number;
  size: number;
}

function curvesFor(owners: readonly Owner[], reach: Reach, inputs: readonly Input[]): Map<Pattern, Curve> {
  const moments = momentsIn(owners, reach);
  const fit = (pattern: Pattern): Curve =>
    fitCurve(moments, inputs, (one) => (one.pattern === pattern ? 1 : BORROWED_WEIGHT));
  return new Map(PATTERNS.filter((pattern) => reachOf(pattern) === reach).map((pattern) => [pattern, fit(pattern)]));
}

function forecast(owners: readonly Owner[], curves: ReadonlyMap<Pattern, Curve>): Forecast[] {
  return owners.flatMap(({ moments }) =>
    moments.flatMap((moment) => {
      const curve = curves.get(moment.pattern);
      return curve ? { ...moment, chance: chanceOf(curve, moment.pace), size: medianSize(curve, moment.pace) } : [];
    }),
  );
}

export const without = (owner: Owner, owners: readonly Owner[]): Owner[] => owners.filter((other) => other !== owner);

/** Each owner's moments, under curves fitted to the other owners. */
function leftOut(owners: readonly Owner[], reach: Reach, inputs: readonly Input[]): Forecast[] {
  return owners.flatMap((owner) => forecast([owner], curvesFor(without(owner, owners), reach, inputs)));
}

function logLoss(forecasts: readonly Forecast[]): number {
  const loss = (one: Forecast): number => -Math.log(followed(one) >= WORTH_TOKENS ? one.chance : 1 - one.chance);
  return sumOf(forecasts, loss) / forecasts.length;
}

/** Where the policy would speak: once in an episode or turn, and not during the cooldown. */
function raised(forecasts: readonly Forecast[], threshold: number): Forecast[] {
  const [stretches, latestMs] = [new Set<string>(), new Map<string, number>()];
  return forecasts.filter(({ session, atMs, pattern, work, chance }) => {
    const stretch = `${session} ${pattern} ${work.stretch}`;
    const isCooling = atMs - (latestMs.get(session) ?? 0) < DEFAULT_OPTIONS.cooldownMinutes * 60_000;
    if (chance < threshold || stretches.has(stretch) || isCooling) return false;
    stretches.add(stretch);
    latestMs.set(session, atMs);
    return true;
  });
}

export function choose(owners: readonly Owner[], reach: Reach): Choice {
  const tried = CANDIDATE_INPUTS[reach].map((inputs) => ({ inputs, forecasts: leftOut(owners, reach, inputs) }));
  for (const { inputs, forecasts } of tried)
    console.error(`log loss ${logLoss(forecasts).toFixed(3)}: ${inputs.join(', ')}`);
  const { inputs, forecasts } = best(tried, (one) => -logLoss(one.forecasts) - LOSS_PER_INPUT * one.inputs.length);
  const budget = (QUESTIONS_PER_100_CALLS[reach] * sumOf(owners, ({ calls }) => calls)) / 100;
  const affordable = THRESHOLDS.map((threshold) => raised(forecasts, threshold)).filter(
    ({ length }) => length <= budget,
  );
  // What keeps the most tokens out of the main context, net of what each delegation puts back.
  const asked = best(affordable, (some) => sumOf(some, (moment) => followed(moment) - DELEGATION_TOKENS));
  const spread = medianOf(asked.map((one) => Math.abs(sizeOf(followed(one)) - one.size)));
  return { inputs, questions: asked.length, spread };
}

/**
 * Weights fitted to `fitted`. The level of their chances depends on who that is, so the threshold is the one that asks
 * the chosen number of questions in `all` sessions, which takes no knowledge of what followed.
 */
export function fitScores(fitted: readonly Owner[], all: readonly Owner[], choices: Record<Reach, Choice>): Scores {
  const scores = Object.entries(choices).flatMap(([reach, { inputs, questions, spread }]) => {
    const curves = curvesFor(fitted, reach as Reach, inputs);
    const forecasts = forecast(all, curves);
    const threshold = best(THRESHOLDS, (one) => -Math.abs(raised(forecasts, one).length - questions));
    return [...curves].map(([pattern, curve]) => [pattern, { ...curve, threshold, spread }]);
  });
  return Object.fromEntries(scores);
}
