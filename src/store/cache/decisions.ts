import { join } from 'node:path';
import type { Decision } from '../../events/types.js';
import { readCache, writeCache } from '../../platform/cache-file.js';
import { RACY_MS, statOf } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { readDecisions } from '../decisions.js';
import { stampOf } from '../purges.js';
import { DECISIONS, keptDir } from '../segments/segments.js';

/** The decisions in force, as a hook needs them. */
export interface Decided {
  /** Changes whenever a decision comes or goes. */
  version: string;
  /** Without the records of purges, which can be long and which no feature reads. */
  decisions: Decision[];
  /** The stamp of those purges. */
  purged: string;
}

/** Each decision is a new file, so two folders' times stand for them all. */
export function loadDecisions(project: Project): Decided {
  const times = [project.trace, keptDir(project)].map((dir) => statOf(join(dir, DECISIONS))?.mtimeMs ?? 0);
  const version = String(times);
  const path = join(project.cache, 'decisions');
  const cached = readCache<Decided>(path);
  if (cached?.version === version) return cached;
  const isSettled = times.every((time) => Math.abs(Date.now() - time) > RACY_MS);
  const { decisions, purges } = readDecisions(project);
  const decided = {
    version,
    decisions: decisions.filter(({ type }) => type !== 'ledger.purged'),
    purged: stampOf(purges),
  };
  if (isSettled) writeCache(path, decided);
  return decided;
}
