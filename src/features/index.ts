import { Engine } from '../engine/engine.js';
import type { Feature } from '../engine/feature.js';
import type { Project } from '../platform/project.js';
import { authorship } from './authorship/index.js';
import { checks } from './checks/index.js';
import { custom } from './custom/index.js';
import { delegation } from './delegation/index.js';
import { earlierFailures } from './earlier-failures/index.js';
import { guard } from './guard/index.js';
import { intents } from './intents/index.js';
import { lessons } from './lessons/index.js';
import { lostWork } from './lost-work/index.js';
import { provenance } from './provenance/index.js';
import { recording } from './recording/index.js';
import { rules } from './rules/index.js';
import { staleWrites } from './stale-writes/index.js';
import { standingInstructions } from './standing-instructions/index.js';
import { team } from './team/index.js';

/** Every feature. One may import only from those before it, and within a stage their middleware runs in this order. */
export const FEATURES: readonly Feature[] = [
  recording,
  checks,
  rules,
  authorship,
  intents,
  custom,
  guard,
  provenance,
  staleWrites,
  delegation,
  lessons,
  team,
  lostWork,
  earlierFailures,
  standingInstructions,
];

export function openEngine(project: Project, refreshLater?: () => void): Engine {
  return new Engine(project, FEATURES, refreshLater);
}
