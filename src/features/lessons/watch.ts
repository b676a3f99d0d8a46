import type { Engine } from '../../engine/engine.js';
import { isOn, isSwitchedOff, loadSettings } from '../../engine/settings/settings.js';
import { isDecision, type LedgerEvent } from '../../events/types.js';
import { watchLedger } from '../../store/index.js';
import { RETRIES } from '../recording/trail.js';
import { type Refreshed, refreshLessons } from './refresh.js';

export interface WatchOptions {
  by: 'person' | 'hook';
  onEvent?(event: LedgerEvent): void;
  onRefresh?(refreshed: Refreshed): void;
  onError(error: unknown): void;
  /** Reads a large part of the ledger elsewhere, for a process that must stay ready. */
  catchUp?(): Promise<void>;
}

/**
 * Picks the events that refresh the lessons at once: decisions, checks, and a command that could not start
 * with its retries. Other calls wait for the end of the turn.
 */
function refreshFilter(): (event: LedgerEvent) => boolean {
  let triesLeft = 0;
  return (event) => {
    if (event.type !== 'tool.completed') return isDecision(event) || event.type === 'turn.ended';
    triesLeft = event.stumble ? RETRIES : triesLeft - 1;
    return event.checks !== undefined || triesLeft >= 0;
  };
}

/** Keeps `lessons/CLAUDE.md` current. Returns a function that stops it. */
export function watchLessons({ project, store }: Engine, options: WatchOptions): Promise<() => Promise<void>> {
  const { by, onEvent, onRefresh, onError, catchUp } = options;
  const isWanted = (): boolean => {
    const { settings } = loadSettings(project);
    return by === 'person' || (!isSwitchedOff(project) && (!settings || isOn(settings, 'lessons')));
  };
  const needsRefresh = refreshFilter();
  let isDue = false;
  return watchLedger(store, {
    onEvent(event): void {
      if (needsRefresh(event) || by === 'person') isDue = true;
      onEvent?.(event);
    },
    onSettled(beyondEvents): void {
      if (!(isDue || beyondEvents) || !isWanted()) return;
      isDue = false;
      const refreshed = refreshLessons(store, by);
      onRefresh?.(refreshed);
    },
    onError,
    catchUp,
  });
}
