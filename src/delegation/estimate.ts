import type { Estimate, Pattern } from '../events/values.js';

const TYPICAL: Record<Pattern, Estimate> = {
  exploration: { low: 500, high: 8000 },
  implementation: { low: 1500, high: 12_000 },
  debugging: { low: 1500, high: 12_000 },
  refactoring: { low: 1500, high: 12_000 },
};

export function estimateFor(pattern: Pattern): Estimate {
  return TYPICAL[pattern];
}

export function levelOf({ low, high }: Estimate): 'low' | 'medium' | 'high' {
  const middle = (low + high) / 2;
  if (middle < 3000) return 'low';
  return middle < 10_000 ? 'medium' : 'high';
}
