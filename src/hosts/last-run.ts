/** When each host's hooks last ran in this work tree, so that `status` and `doctor` need not take the wiring's word. */
import { join } from 'node:path';
import type { Route, Signal } from '../engine/signal.js';
import { namesIn } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { readState, tryWriteState } from '../platform/state-file.js';

export interface LastRun {
  host: string;
  at: string;
  route: Route;
}

const dirOf = (project: Project): string => join(project.local, 'ran');

function lastRunOf(project: Project, host: string): LastRun | undefined {
  return readState<LastRun>(join(dirOf(project), host), (run) => run.host === host && typeof run.at === 'string');
}

export function noteRun(project: Project, host: string, { kind }: Signal, route: Route): void {
  // A session starts before its server does and ends after it, so those two hooks say nothing of the route.
  const earlier = kind === 'session-start' || kind === 'session-end' ? lastRunOf(project, host) : undefined;
  tryWriteState(join(dirOf(project), host), { host, at: new Date().toISOString(), route: earlier?.route ?? route });
}

/** The latest first. */
export function lastRuns(project: Project): LastRun[] {
  const runs = namesIn(dirOf(project)).flatMap((host) => lastRunOf(project, host) ?? []);
  return runs.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}
