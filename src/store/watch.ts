import { mkdirSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import type { LedgerEvent } from '../events/types.js';
import { IdSet } from '../platform/id-set.js';
import { objectOf } from '../platform/json.js';
import { ORCHESTRATION, type Project } from '../platform/project.js';
import { TooMuchToRead } from './cache/snapshot.js';
import { QUICK_BYTES } from './cache/snapshots.js';
import { RECHECKED_SEGMENTS } from './cache/tip.js';
import { counts } from './decisions.js';
import { applyPurges } from './purges.js';
import { keptDir, VIEW, WAITING } from './segments/segments.js';
import { openSegment } from './segments/writer.js';
import type { Store } from './store.js';

/** A checkout touches many files at once; one refresh follows them all. */
const SETTLE_MS = 200;

export interface Watcher {
  /** Sees each event that arrives, once. */
  onEvent(event: LedgerEvent): void;
  /** Follows each burst of changes. `beyondEvents` says that events were also taken away, or another file changed. */
  onSettled(beyondEvents: boolean): void;
  onError(error: unknown): void;
  /** Brings the cache up to date elsewhere. With it, the watcher never reads much in this thread. */
  catchUp?(): Promise<void>;
}

/** A watch on each segment would use up the system's watches. Its folder tells of every change to it anyway. */
function isIgnored({ root }: Project, waiting: string, path: string): boolean {
  if (/\.(tmp|jsonl)$/.test(path)) return true;
  const [top, second] = relative(root, path).split(sep);
  return !path.startsWith(waiting) && top !== '' && (top !== ORCHESTRATION || second === '.local');
}

/** A folder must exist to be watched. */
function made(dir: string): string[] {
  try {
    mkdirSync(dir, { recursive: true });
    return [dir];
  } catch {
    return [];
  }
}

/** Watches `.orchestration` and keeps the store's snapshot current, until the function that it gives is called. */
export async function watchLedger({ project, snapshots }: Store, watcher: Watcher): Promise<() => Promise<void>> {
  // Loaded here because no hook needs it.
  const { watch } = await import('chokidar');
  const seen = new IdSet();
  let isFirst = true;
  let beyondEvents = true;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;
  let isWaiting = false;
  const settle = (maxBytes: number | undefined = watcher.catchUp && QUICK_BYTES): void => {
    timer = undefined;
    try {
      const snapshot = snapshots.load();
      snapshot.update({
        maxBytes,
        recheck: beyondEvents ? undefined : RECHECKED_SEGMENTS,
        onLine(line, segment): void {
          const event =
            line.kind === 'event' && counts(line, segment) ? applyPurges(snapshot.purges, line.event) : undefined;
          if (event && seen.add(event.id) && !isFirst) watcher.onEvent(event);
        },
      });
      snapshots.use(snapshot);
      watcher.onSettled(beyondEvents || snapshot.hasForgotten);
      [isFirst, beyondEvents] = [false, false];
    } catch (error) {
      if (error instanceof TooMuchToRead) void afterCatchUp();
      else watcher.onError(error);
    }
  };
  const afterCatchUp = async (): Promise<void> => {
    isWaiting = true;
    await watcher.catchUp?.().catch(watcher.onError);
    [isWaiting, beyondEvents] = [false, true];
    snapshots.unload();
    // With no limit, since a cache that cannot be written would stay behind for good.
    if (!isClosed) settle(Number.POSITIVE_INFINITY);
  };
  const schedule = (isGrowth: boolean): void => {
    beyondEvents ||= !isGrowth;
    if (!isWaiting) timer ??= setTimeout(settle, SETTLE_MS);
  };
  const waiting = join(keptDir(project), WAITING);
  // The root is watched, not the folder itself, so that the folder can be removed and come back.
  const files = watch([project.root, ...made(waiting)], {
    ignoreInitial: true,
    followSymlinks: false,
    ignored: (path) => isIgnored(project, waiting, path),
  });
  files.on('all', () => schedule(false));
  // Anything but a write to a file, or the start of this work tree's next segment, may have taken events away.
  files.on('raw', (change, name, details) => {
    const isInLedger = [project.trace, waiting].some((dir) => String(objectOf(details).watchedPath).startsWith(dir));
    if (isInLedger && !name?.startsWith(VIEW))
      schedule(change === 'change' || name === basename(openSegment(project) ?? ''));
  });
  files.on('error', watcher.onError);
  await new Promise<void>((resolve) => files.once('ready', () => resolve()));
  settle();
  return (): Promise<void> => {
    isClosed = true;
    clearTimeout(timer);
    return files.close();
  };
}
