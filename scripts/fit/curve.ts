/** Fits one logistic curve to moments. */
import { tokensOf } from '../../src/features/delegation/pace.js';
import { type Curve, type Input, inputAt, logistic, sizeOf } from '../../src/features/delegation/score.js';
import { sumOf } from '../../src/platform/lists.js';
import type { Moment } from './moments.js';

/** Each moment is asked whether each of these amounts followed, which tells far more than one yes or no. */
const AMOUNTS = [500, 1000, 2000, 4000, 8000, 16_000, 32_000];
/** Pulls each weight towards 0, as this many moments would that showed no effect. */
const RIDGE_MOMENTS = 20;
const MAX_SWEEPS = 200;
const SETTLED = 1e-3;

interface Row {
  values: number[];
  followed: number;
  weight: number;
  logOdds: number;
}

/** Ridge logistic regression, by a Newton step on one column at a time. The first column is the constant. */
function regress(rows: readonly Row[], ridges: readonly number[]): number[] {
  const weights = ridges.map(() => 0);
  for (let sweep = 0, moved = 1; sweep < MAX_SWEEPS && moved > SETTLED; sweep++) {
    moved = 0;
    for (const [at, ridge] of ridges.entries()) {
      const held = weights[at] ?? 0;
      let [slope, curvature] = [-ridge * held, ridge];
      for (const { values, followed, weight, logOdds } of rows) {
        const [value, chance] = [values[at] ?? 0, logistic(logOdds)];
        slope += weight * value * (followed - chance);
        curvature += weight * value * value * chance * (1 - chance);
      }
      const step = slope / curvature || 0;
      weights[at] = held + step;
      for (const row of rows) row.logOdds += step * (row.values[at] ?? 0);
      moved = Math.max(moved, Math.abs(step));
    }
  }
  return weights;
}

export function fitCurve(moments: readonly Moment[], inputs: readonly Input[], weigh: (one: Moment) => number): Curve {
  const mean = (value: (one: Moment) => number): number => sumOf(moments, value) / moments.length;
  const columns = inputs.map((input) => {
    const centre = mean(({ pace }) => inputAt(input, pace));
    return { input, centre, variance: mean(({ pace }) => (inputAt(input, pace) - centre) ** 2) };
  });
  const rows = moments.flatMap((moment) => {
    const centred = columns.map(({ input, centre }) => inputAt(input, moment.pace) - centre);
    return AMOUNTS.map((tokens) => ({
      values: [1, -sizeOf(tokens), ...centred],
      followed: Number(tokensOf(moment.work.chars) >= tokens),
      weight: weigh(moment) / AMOUNTS.length,
      logOdds: 0,
    }));
  });
  // A moment's own curvature is at most a quarter of the column's variance.
  const ridges = columns.map(({ variance }) => (RIDGE_MOMENTS * variance) / 4);
  const [constant = 0, falloff = 0, ...weights] = regress(rows, [0, 0, ...ridges]);
  return {
    bias: constant - sumOf(columns.entries(), ([at, { centre }]) => centre * (weights[at] ?? 0)),
    weights: Object.fromEntries(inputs.map((input, at) => [input, weights[at]])),
    falloff,
  };
}
