import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCache, writeCache } from '../../platform/cache-file.js';
import { inFolder } from '../../platform/files.js';
import { fileKey } from '../../platform/fnv.js';
import type { Project } from '../../platform/project.js';
import { type Folded, SessionFold } from '../fold.js';
import type { Projections } from '../projection.js';
import { eventsOfSession } from '../session-events.js';

export const sessionsDir = (project: Project): string => join(project.cache, 'sessions');
const pathOf = (project: Project, id: string): string => join(sessionsDir(project), fileKey(id));
const staleMark = (project: Project, id: string): string => `${pathOf(project, id)}.stale`;

/** For a writer without the lock. Deleting the cache would not do: the holder may be about to save it again. */
export function markStale(project: Project, id: string): void {
  const mark = staleMark(project, id);
  try {
    inFolder(mark, () => writeFileSync(mark, ''));
  } catch {
    // Where no mark can be written, no cache can be either.
  }
}

/** The folds of live sessions, a file each. They hold only under the purges whose stamp is `purged`. */
export class SessionCache {
  constructor(
    private readonly project: Project,
    private readonly projections: Projections,
    private readonly purged: string,
  ) {}

  cached(id: string): SessionFold | undefined {
    if (existsSync(staleMark(this.project, id))) return undefined;
    const held = readCache<{ purged: string; folded: Folded }>(pathOf(this.project, id));
    const isCurrent = held?.purged === this.purged && held.folded.session === id;
    return isCurrent ? new SessionFold(this.projections, held.folded) : undefined;
  }

  refold(id: string, isNew: boolean = false): SessionFold {
    const fold = SessionFold.empty(this.projections, id);
    for (const event of eventsOfSession(this.project, id, isNew)) fold.add(event);
    return fold;
  }

  /** For the lock's holder. An older fold must not outlive a failed write, or its sequence numbers would be reused. */
  save({ folded }: SessionFold): void {
    const path = pathOf(this.project, folded.session);
    if (!writeCache(path, { purged: this.purged, folded }) && existsSync(path)) rmSync(path, { recursive: true });
  }

  /** For the lock's holder, before it loads the session. */
  dropIfStale(id: string): void {
    const mark = staleMark(this.project, id);
    if (existsSync(mark))
      for (const path of [pathOf(this.project, id), mark]) rmSync(path, { recursive: true, force: true });
  }
}
