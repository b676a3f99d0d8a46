import type { SessionEvent, ToolRequested } from '../../events/types.js';
import { type Step, stepsOf } from './steps.js';

/** Past this many, columns merge in pairs, so it must be even. */
export const MOST_COLUMNS = 96;
export const MOST_STEPS = 40;

export type Lane = Step['tone'];

export interface Column {
  counts: Partial<Record<Lane, number>>;
  /** Characters of tool traffic in the main context when the column ends. */
  context: number;
}

/** A session's timeline, in fixed memory. Its axis is calls, so idle time takes no room. */
export interface Track {
  session: string;
  host?: string;
  model?: string;
  intent?: string;
  from: string;
  to: string;
  /** Earlier events of the session were dropped, to bound memory. */
  partial: boolean;
  calls: number;
  callsPerColumn: number;
  columns: Column[];
  peakContext: number;
  compactions: number;
  steps: Step[];
  /** Once steps overflow, routine calls go first, and then the oldest of the rest. */
  stepsLeftOut: number;
}

export function newTrack({ session, at }: SessionEvent, partial: boolean): Track {
  const counts = { calls: 0, callsPerColumn: 1, peakContext: 0, compactions: 0, stepsLeftOut: 0 };
  return { session, from: at, to: at, partial, ...counts, columns: [{ counts: {}, context: 0 }], steps: [] };
}

export function totalOf({ columns }: Track, lane: Lane): number {
  return columns.reduce((sum, { counts }) => sum + (counts[lane] ?? 0), 0);
}

const lastColumn = ({ columns }: Track): Column => columns.at(-1) as Column;

function count({ counts }: Column, lane: Lane, by: number = 1): void {
  counts[lane] = (counts[lane] ?? 0) + by;
}

function halve(track: Track): void {
  track.columns = track.columns.filter((column, at, all) => {
    if (at % 2 === 0) return false;
    for (const [lane, by] of Object.entries(all[at - 1]?.counts ?? {})) count(column, lane as Lane, by);
    return true;
  });
  track.callsPerColumn *= 2;
}

function grow(track: Track, chars: number): void {
  const column = lastColumn(track);
  column.context += chars;
  track.peakContext = Math.max(track.peakContext, column.context);
}

function addCall(track: Track, { agent, kind, inputChars }: ToolRequested): void {
  if (track.calls === track.columns.length * track.callsPerColumn) {
    if (track.columns.length === MOST_COLUMNS) halve(track);
    track.columns.push({ counts: {}, context: lastColumn(track).context });
  }
  track.calls++;
  count(lastColumn(track), agent ? 'subagent' : kind);
  if (!agent) grow(track, inputChars);
}

function addStep(track: Track, step: Step): void {
  track.steps.push(step);
  if (track.steps.length <= MOST_STEPS && !(step.routine && track.stepsLeftOut > 0)) return;
  const kept = track.steps.filter(({ routine }) => !routine).slice(-MOST_STEPS);
  track.stepsLeftOut += track.steps.length - kept.length;
  track.steps = kept;
}

export function evolveTrack(track: Track, event: SessionEvent): void {
  if (event.at < track.from) track.from = event.at;
  if (event.at > track.to) track.to = event.at;
  if ('intent' in event && event.intent) track.intent = event.intent;
  if ('model' in event && event.model) track.model ??= event.model;
  switch (event.type) {
    case 'session.started':
      track.host = event.host;
      if (event.agent || (event.source !== 'compact' && event.source !== 'clear')) break;
      if (event.source === 'compact') track.compactions++;
      lastColumn(track).context = 0;
      break;
    case 'tool.requested':
      addCall(track, event);
      break;
    case 'tool.completed':
      if (!event.agent) grow(track, event.resultChars);
      for (const { outcome } of event.checks ?? []) count(lastColumn(track), outcome);
      break;
    case 'tool.refused':
      count(lastColumn(track), 'refusal');
      break;
    case 'suggestion.made':
      count(lastColumn(track), 'suggestion');
      break;
  }
  for (const step of stepsOf(event)) addStep(track, { ...step, at: event.at, call: track.calls });
}
