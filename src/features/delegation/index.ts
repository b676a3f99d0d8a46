/** Notices work that a subagent could take over, asks the person, and remembers the answer. */
import type { Feature } from '../../engine/feature.js';
import { ACCEPTANCE } from './acceptance.js';
import { LEARNED } from './learning.js';
import { suggestDelegation } from './middleware.js';
import { DELEGATION } from './projection.js';
import { SCORES } from './weights.js';

export const delegation: Feature = {
  projections: [DELEGATION, ACCEPTANCE],
  middleware: [suggestDelegation(SCORES)],
  refresh: ({ store }) => void store.aggregate(LEARNED),
};
