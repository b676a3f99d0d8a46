/** The entry of a second thread, which does one job on a project's ledger and ends. */
import { parentPort, workerData } from 'node:worker_threads';
import type { Project } from '../platform/project.js';
import { audit } from '../store/index.js';

const JOBS = {
  check: (project: Project) => audit(project, false),
  checkAndWriteView: (project: Project) => audit(project, true),
};

export type Jobs = typeof JOBS;

const { job, project } = workerData as { job: keyof Jobs; project: Project };
parentPort?.postMessage(JOBS[job](project));
