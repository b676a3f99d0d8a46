import { reportFault } from '../../engine/faults.js';
import { isSwitchedOff } from '../../engine/settings/settings.js';
import { openEngine } from '../../features/index.js';
import type { Resident } from '../../hosts/run-hook.js';
import { messageOf } from '../../platform/errors.js';
import { reuseLockFolders } from '../../platform/lock.js';
import type { Project } from '../../platform/project.js';
import { inWorker } from '../in-worker.js';

/** The slow work of a process that answers hooks. What would hold up a hook for long runs in a second thread. */
export class Background implements Resident {
  /** By the project's root. */
  private readonly catchingUp = new Map<string, Promise<void>>();

  constructor() {
    reuseLockFolders();
  }

  /** Reads all that the caches lack, and refreshes the features. Calls made meanwhile share the one run. */
  catchUp(project: Project): Promise<void> {
    const running =
      this.catchingUp.get(project.root) ??
      inWorker('refresh', project, { holdsProcess: false }).finally(() => this.catchingUp.delete(project.root));
    this.catchingUp.set(project.root, running);
    return running;
  }

  /** Resolves when reading the ledger has become quick. */
  async whenQuick(project: Project): Promise<void> {
    if (!openEngine(project).store.snapshots.latestIfQuick()) await this.catchUp(project);
  }

  refreshLater(project: Project): void {
    setImmediate(async () => {
      try {
        if (this.catchingUp.has(project.root) || isSwitchedOff(project)) return;
        const engine = openEngine(project);
        if (engine.store.snapshots.latestIfQuick()) engine.refresh('hook');
        else await this.catchUp(project);
      } catch (error) {
        reportFault(project, 'mcp', messageOf(error));
      }
    });
  }
}
