import { unwatchFile, watchFile } from 'node:fs';
import type { Engine } from '../../engine/engine.js';
import { isOn, isSwitchedOff, loadSettings } from '../../engine/settings/settings.js';
import { isDecision, type LedgerEvent } from '../../events/types.js';
import { headFile } from '../../platform/git-refs.js';
import type { Project } from '../../platform/project.js';
import { watchLedger } from '../../store/index.js';
import { RETRIES } from '../recording/trail.js';
import { type Refreshed, refreshLessons, writeLessons } from './refresh.js';

/** Longer than the ledger's watcher waits, so that a checkout's events are read first. */
const HEAD_POLL_MS = 500;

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

/** A checkout may change no file of `.orchestration`, and still change what is failing. Gives a function that stops it. */
function watchHead({ repository }: Project, onMove: () => void): () => void {
  if (!repository) return () => {};
  const head = headFile(repository);
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onMove, HEAD_POLL_MS);
  };
  watchFile(head, { interval: HEAD_POLL_MS, persistent: false }, schedule);
  return (): void => {
    clearTimeout(timer);
    unwatchFile(head, schedule);
  };
}

/** Keeps `lessons/CLAUDE.md` current. Returns a function that stops it. */
export async function watchLessons({ project, store }: Engine, options: WatchOptions): Promise<() => Promise<void>> {
  const { by, onEvent, onRefresh, onError, catchUp } = options;
  const isWanted = (): boolean => {
    const { settings } = loadSettings(project);
    return by === 'person' || (!isSwitchedOff(project) && (!settings || isOn(settings, 'lessons')));
  };
  const needsRefresh = refreshFilter();
  let isDue = false;
  let last: Refreshed | undefined;
  const stopHead = watchHead(project, () => {
    try {
      const refreshed = last && isWanted() && writeLessons(project, last.lessons, by);
      if (refreshed) onRefresh?.(refreshed);
    } catch (error) {
      onError(error);
    }
  });
  const stopLedger = await watchLedger(store, {
    onEvent(event): void {
      if (needsRefresh(event) || by === 'person') isDue = true;
      onEvent?.(event);
    },
    onSettled(beyondEvents): void {
      if (!(isDue || beyondEvents) || !isWanted()) return;
      isDue = false;
      last = refreshLessons(store, by);
      onRefresh?.(last);
    },
    onError,
    catchUp,
  });
  return (): Promise<void> => {
    stopHead();
    return stopLedger();
  };
}
