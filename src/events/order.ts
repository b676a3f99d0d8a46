import { compareText } from '../platform/text.js';

/** A session's own order. Two events share a `seq` only when writers could not see each other. */
export function bySequence(a: { seq: number; id: string }, b: { seq: number; id: string }): number {
  return a.seq - b.seq || compareText(a.id, b.id);
}

/** Across sessions only the clock is left. The id breaks ties, so every clone agrees. */
export function byTime(a: { at: string; id: string }, b: { at: string; id: string }): number {
  return compareText(a.at, b.at) || compareText(a.id, b.id);
}

/** Highest revision wins, so clones agree whatever their clocks or merge order. */
export function byRevision(a: { rev: number; id: string }, b: { rev: number; id: string }): number {
  return a.rev - b.rev || compareText(a.id, b.id);
}
