import { paint } from '../../platform/terminal.js';
import { oneLine, plural } from '../../platform/text.js';
import type { Outcome } from './backtest.js';

export function countOf({ hits, sessions, undecided }: Outcome): string {
  const count = `${plural(hits, 'time')} in ${plural(sessions, 'session')}`;
  if (undecided.length === 0) return hits === 0 ? 'would never have fired' : `would have fired ${count}`;
  const unknown = `past calls cannot decide ${undecided.map((field) => `"${field}"`).join(' and ')}`;
  if (/^(commit|stop|privacy)/.test(undecided[0] ?? '')) return unknown;
  return hits === 0 ? 'would never have fired' : `matched ${count}, but ${unknown}`;
}

/** The count, then the examples. */
export function backtestLines(outcome: Outcome): string[] {
  return [
    `${paint('bold', outcome.id)}: ${countOf(outcome)}`,
    ...outcome.examples.map(({ at, subject }) => `  ${paint('dim', at.slice(0, 10))} ${oneLine(subject)}`),
  ];
}
