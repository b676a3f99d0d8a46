import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import type { LedgerEvent } from '../events/types.js';
import { IdSet } from '../ledger/id-set.js';
import { VIEW } from '../ledger/segments.js';
import { ORCHESTRATION, type Project } from '../project/project.js';
import { currentSnapshot } from '../replay/snapshot-cache.js';
import { type Refreshed, refreshLessons } from './refresh.js';

/** A checkout touches many files at once; one refresh follows them all. */
const SETTLE_MS = 100;

export interface WatchOptions {
  by: 'person' | 'hook';
  onEvent?(event: LedgerEvent): void;
  onRefresh?(refreshed: Refreshed): void;
  onError(error: unknown): void;
}

/** Keeps `lessons/CLAUDE.md` current until the function that it gives is called. */
export async function watchLessons(project: Project, options: WatchOptions): Promise<() => Promise<void>> {
  const snapshot = currentSnapshot(project);
  const shown = new IdSet();
  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    timer = undefined;
    try {
      snapshot.update({
        onLine: (line) => line.kind === 'event' && shown.add(line.event.id) && options.onEvent?.(line.event),
      });
      const refreshed = refreshLessons(project, snapshot, options.by);
      options.onRefresh?.(refreshed);
    } catch (error) {
      options.onError(error);
    }
  };
  // The root is watched, not the folder itself, so that the folder can be removed and come back.
  const watcher = watch(project.root, {
    ignoreInitial: true,
    ignored: (path: string): boolean => {
      const parts = relative(project.root, path).split(sep);
      if (parts[0] === '') return false;
      return parts[0] !== ORCHESTRATION || parts[1] === '.local' || parts[2] === VIEW || path.endsWith('.tmp');
    },
  });
  watcher.on('all', () => {
    timer ??= setTimeout(refresh, SETTLE_MS);
  });
  watcher.on('error', options.onError);
  await new Promise<void>((resolve) => watcher.once('ready', () => resolve()));
  refresh();
  return (): Promise<void> => {
    clearTimeout(timer);
    return watcher.close();
  };
}
