/** Notices work that a subagent could take over, asks the person, and remembers the answer. */
import type { Feature } from '../../engine/feature.js';
import { ACCEPTANCE } from './acceptance.js';
import { LEARNED } from './learning.js';
import { suggestDelegation } from './middleware.js';
import { prefsCommand } from './prefs-command.js';
import { DELEGATION } from './projection.js';
import { respondCommand } from './respond-command.js';

export const delegation: Feature = {
  projections: [DELEGATION, ACCEPTANCE],
  middleware: [suggestDelegation],
  commands: [respondCommand, prefsCommand],
  refresh: ({ store }) => void store.aggregate(LEARNED),
};
