/**
 * Each summary as it was last derived. Tool calls go by it until a session's edge derives it again, so it lies apart
 * from the caches: deleting those must not change what a call is told.
 */
import { join } from 'node:path';
import { readCache, writeCache } from '../../platform/cache-file.js';
import type { Project } from '../../platform/project.js';
import type { Summary } from '../projection.js';
import type { Snapshot } from './snapshot.js';

interface Kept<State> {
  purged: string;
  /** Stands for all that it was derived from. */
  source: string;
  state: State;
}

export const summariesDir = ({ local }: Pick<Project, 'local'>): string => join(local, 'summaries');

export function lastDerived<State>(
  project: Project,
  { name }: Summary<State>,
  purged: string,
): Kept<State> | undefined {
  const kept = readCache<Kept<State>>(join(summariesDir(project), name));
  return kept?.purged === purged ? kept : undefined;
}

/** Derives the summary only if the latest sessions or the decisions have changed since it last was. */
export function summarise<State>(project: Project, summary: Summary<State>, snapshot: Snapshot): State {
  const [purged, source] = [snapshot.purged, snapshot.latestStamp()];
  const kept = lastDerived(project, summary, purged);
  if (kept?.source === source) return kept.state;
  const state = summary.derive(snapshot);
  writeCache(join(summariesDir(project), summary.name), { purged, source, state } satisfies Kept<State>);
  return state;
}
