/** What a tool call seldom needs. The hook loads these on first use, from a bundle of their own. */
export { parseRegistry } from '../config/parse-registry.js';
export { upkeep } from '../engine/upkeep.js';
export { parseIntents } from '../intents/parse-intents.js';
export { readDecisions } from '../ledger/decisions.js';
export { changedInRepository } from '../workspace/changed.js';
