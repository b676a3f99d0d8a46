import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { distPath } from '../hosts/install/package-files.js';
import type { Project } from '../platform/project.js';
import type { Jobs } from './worker.js';

/** The jobs stream, so a small nursery is as quick and holds far less memory. */
const NURSERY_MB = 4;

/** Starts a job in a second thread. What it gives is a copy, so it has fields and no methods. */
export async function inWorker<Job extends keyof Jobs>(
  job: Job,
  project: Project,
  { holdsProcess }: { holdsProcess: boolean } = { holdsProcess: true },
): Promise<ReturnType<Jobs[Job]>> {
  const worker = new Worker(distPath('worker.cjs'), {
    workerData: { job, project },
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
  });
  const message = once(worker, 'message');
  if (!holdsProcess) worker.unref();
  const [result] = await message;
  return result;
}
