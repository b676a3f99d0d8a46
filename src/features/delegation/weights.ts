/** Written by `npm run fit`. */
import type { Scores } from './score.js';

export const SCORES: Scores = {
  exploration: {
    bias: 0.84,
    weights: { turnEdits: -0.24, sessionCalls: -0.56, episodeCalls: 0.37 },
    falloff: 1.47,
    threshold: 0.45,
    spread: 1.01,
  },
  implementation: { bias: -0.67, weights: { turnTokens: 0.79 }, falloff: 1.45, threshold: 0.82, spread: 0.82 },
  debugging: { bias: -0.74, weights: { turnTokens: 0.78 }, falloff: 1.39, threshold: 0.82, spread: 0.82 },
  refactoring: { bias: -0.92, weights: { turnTokens: 0.84 }, falloff: 1.43, threshold: 0.82, spread: 0.82 },
};
