import type { Stats } from 'node:fs';
import { relative, sep } from 'node:path';
import type { LedgerEvent } from '../events/types.js';
import { IdSet } from '../platform/id-set.js';
import { objectOf } from '../platform/json.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { RECHECKED_SEGMENTS } from './cache/tip.js';
import { applyPurges } from './purges.js';
import { VIEW } from './segments/segments.js';
import type { Store } from './store.js';

/** A checkout touches many files at once; one refresh follows them all. */
const SETTLE_MS = 200;
/** Older segments are closed, and a watch on each would use up the system's. Their folder still tells of a change. */
const WATCHED_FOR_MS = 24 * 60 * 60 * 1000;

export interface Watcher {
  /** Sees each event that arrives, once. */
  onEvent(event: LedgerEvent): void;
  /** Follows each burst of changes. `beyondEvents` says that events were also taken away, or another file changed. */
  onSettled(beyondEvents: boolean): void;
  onError(error: unknown): void;
}

function isIgnored({ root }: Project, path: string, stats: Stats | undefined): boolean {
  const [top, second, third] = relative(root, path).split(sep);
  if (top === '') return false;
  const isClosed = stats?.isFile() === true && second === 'agent_trace' && Date.now() - stats.mtimeMs > WATCHED_FOR_MS;
  return top !== ORCHESTRATION || second === '.local' || third === VIEW || path.endsWith('.tmp') || isClosed;
}

/** Watches `.orchestration` and keeps the store's snapshot current, until the function that it gives is called. */
export async function watchLedger({ project, snapshots }: Store, watcher: Watcher): Promise<() => Promise<void>> {
  // Loaded here because no hook needs it.
  const { watch } = await import('chokidar');
  const seen = new IdSet();
  let isFirst = true;
  let beyondEvents = true;
  let timer: NodeJS.Timeout | undefined;
  const settle = (): void => {
    timer = undefined;
    try {
      const snapshot = snapshots.load();
      snapshot.update({
        recheck: beyondEvents ? undefined : RECHECKED_SEGMENTS,
        onLine(line): void {
          const event = line.kind === 'event' ? applyPurges(snapshot.purges, line.event) : undefined;
          if (event && seen.add(event.id) && !isFirst) watcher.onEvent(event);
        },
      });
      snapshots.use(snapshot);
      watcher.onSettled(beyondEvents || snapshot.hasForgotten);
      [isFirst, beyondEvents] = [false, false];
    } catch (error) {
      watcher.onError(error);
    }
  };
  const schedule = (isGrowth: boolean): void => {
    beyondEvents ||= !isGrowth;
    timer ??= setTimeout(settle, SETTLE_MS);
  };
  // The root is watched, not the folder itself, so that the folder can be removed and come back.
  const files = watch(project.root, { ignoreInitial: true, ignored: (path, stats) => isIgnored(project, path, stats) });
  files.on('all', (change, path) => schedule(path.startsWith(project.trace) && !change.startsWith('unlink')));
  files.on(
    'raw',
    (_, __, details) => String(objectOf(details).watchedPath).startsWith(project.trace) && schedule(true),
  );
  files.on('error', watcher.onError);
  await new Promise<void>((resolve) => files.once('ready', () => resolve()));
  settle();
  return (): Promise<void> => {
    clearTimeout(timer);
    return files.close();
  };
}
