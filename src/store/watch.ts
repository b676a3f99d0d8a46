import type { Stats } from 'node:fs';
import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { renew } from '../engine/renew.js';
import { isSwitchedOff, loadSettings } from '../engine/settings/settings.js';
import type { LedgerEvent } from '../events/types.js';
import type { Refreshed } from '../features/lessons/refresh.js';
import { IdSet } from '../platform/id-set.js';
import { objectOf } from '../platform/json.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { loadSnapshot } from './cache/snapshot-cache.js';
import { applyPurges } from './purges.js';
import { VIEW } from './segments/segments.js';

/** A checkout touches many files at once; one refresh follows them all. */
const SETTLE_MS = 200;
/** Older segments are closed, and a watch on each would use up the system's. Their folder still tells of a change. */
const WATCHED_FOR_MS = 24 * 60 * 60 * 1000;

export interface WatchOptions {
  by: 'person' | 'hook';
  onEvent?(event: LedgerEvent): void;
  onRefresh?(refreshed: Refreshed): void;
  onError(error: unknown): void;
}

function isIgnored({ root }: Project, path: string, stats: Stats | undefined): boolean {
  const [top, second, third] = relative(root, path).split(sep);
  if (top === '') return false;
  const isClosed = stats?.isFile() === true && second === 'agent_trace' && Date.now() - stats.mtimeMs > WATCHED_FOR_MS;
  return top !== ORCHESTRATION || second === '.local' || third === VIEW || path.endsWith('.tmp') || isClosed;
}

/** Keeps `lessons/CLAUDE.md` current until the function that it gives is called. */
export async function watchLessons(project: Project, options: WatchOptions): Promise<() => Promise<void>> {
  const snapshot = loadSnapshot(project);
  let caughtUp = false;
  const shown = new IdSet();
  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    timer = undefined;
    try {
      snapshot.update({
        onLine(line): void {
          const event = line.kind === 'event' ? applyPurges(snapshot.purges, line.event) : undefined;
          if (event && options.onEvent && shown.add(event.id) && caughtUp) options.onEvent(event);
        },
      });
      caughtUp = true;
      const isOff = isSwitchedOff(project) || loadSettings(project).settings?.middleware.lessons.enabled === false;
      if (isOff && options.by === 'hook') return;
      const refreshed = renew(project, snapshot, options.by);
      options.onRefresh?.(refreshed);
    } catch (error) {
      options.onError(error);
    }
  };
  const schedule = (): void => {
    timer ??= setTimeout(refresh, SETTLE_MS);
  };
  // The root is watched, not the folder itself, so that the folder can be removed and come back.
  const watcher = watch(project.root, {
    ignoreInitial: true,
    ignored: (path, stats) => isIgnored(project, path, stats),
  });
  watcher.on('all', schedule).on('error', options.onError);
  watcher.on('raw', (_, __, details) => String(objectOf(details).watchedPath).startsWith(project.trace) && schedule());
  await new Promise<void>((resolve) => watcher.once('ready', () => resolve()));
  refresh();
  return (): Promise<void> => {
    clearTimeout(timer);
    return watcher.close();
  };
}
