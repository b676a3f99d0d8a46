/** What only a shell command needs. The hook loads these on first use, from a bundle of their own. */
export { readOutcomes } from '../checks/outcome.js';
export { recogniseChecks } from '../checks/recognise.js';
export { readStumble } from '../checks/stumble.js';
export { analyseShell } from '../shell/analyse.js';
export { expandWrite } from '../workspace/expand.js';
