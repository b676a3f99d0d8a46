/** Holds agents to what the team has told them: which commands not to run, and which files to leave alone. */
import type { Feature } from '../../engine/feature.js';
import { enforceRules } from './middleware.js';
import { watchNamedChecks } from './named-checks.js';
import { HITS, TURN } from './projections.js';

export const rules: Feature = {
  projections: [HITS, TURN],
  middleware: [enforceRules, watchNamedChecks],
};
