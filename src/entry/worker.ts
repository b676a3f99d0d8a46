/** The entry of a second thread, which does one job on a project's ledger and ends. */
import { parentPort, workerData } from 'node:worker_threads';
import { isSwitchedOff } from '../engine/settings/settings.js';
import { openEngine } from '../features/index.js';
import { keepNurseriesSmall } from '../platform/nursery.js';
import type { Project } from '../platform/project.js';
import { audit } from '../store/index.js';

const JOBS = {
  check: (project: Project) => audit(project, false),
  checkAndWriteView: (project: Project) => audit(project, true),
  refresh(project: Project): void {
    const engine = openEngine(project);
    // The whole snapshot, since a watcher starts from that.
    engine.store.snapshots.whole();
    if (!isSwitchedOff(project)) engine.refresh('hook');
  },
};

export type Jobs = typeof JOBS;

keepNurseriesSmall();
const { job, project } = workerData as { job: keyof Jobs; project: Project };
parentPort?.postMessage(JOBS[job](project));
