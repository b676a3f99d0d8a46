import type { ToolCompleted, ToolRefused, ToolRequested } from '../events/types.js';
import type { CallKind, CheckRun } from '../events/values.js';
import { pushCapped, takeOut } from '../platform/lists.js';

const WINDOW_CALLS = 10;
/** How many running calls, and how many finished ones, are remembered for each agent. */
export const REMEMBERED_CALLS = 64;

export interface WindowCall {
  id: string;
  tool: string;
  kind: CallKind;
  files: string[];
  query: string | undefined;
  growth: number | undefined;
  /** The check that it ran: a failed one, if there were several. */
  check: CheckRun | undefined;
}

/** One agent's recent calls. */
export interface Window {
  calls: WindowCall[];
  /** Requested, with no outcome yet. */
  running: string[];
  /** Ids that have had their outcome, so that a payload delivered twice is recorded once. */
  settled: string[];
}

export function emptyWindow(): Window {
  return { calls: [], running: [], settled: [] };
}

export function isRunning(window: Window, callId: string): boolean {
  return window.running.includes(callId);
}

/** Whether the latest call overlaps the one before it, so the model has read nothing between the two. */
export function isSameReply(window: Window): boolean {
  const previous = window.calls.at(-2);
  return previous !== undefined && isRunning(window, previous.id);
}

export function addCall(window: Window, { callId: id, tool, kind, files = [], query, growth }: ToolRequested): void {
  pushCapped(window.calls, { id, tool, kind, files, query, growth, check: undefined }, WINDOW_CALLS);
  pushCapped(window.running, id, REMEMBERED_CALLS);
}

export function settleCall(window: Window, event: ToolCompleted | ToolRefused): void {
  takeOut(window.running, event.callId);
  pushCapped(window.settled, event.callId, REMEMBERED_CALLS);
  const index = window.calls.findLastIndex((call) => call.id === event.callId);
  const call = window.calls[index];
  if (!call) return;
  // A call that never ran is no evidence of what the agent is doing.
  if (event.type === 'tool.refused' || event.status === 'rejected') window.calls.splice(index, 1);
  else call.check = event.checks?.find((check) => check.outcome === 'failed') ?? event.checks?.[0];
}
