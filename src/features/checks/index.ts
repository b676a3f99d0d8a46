/** Reads the outcome of tests, linters, type checkers and builds from a shell command's result. */

import { readEnvironmentFailure } from '../../analysis/checks/environment.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import { unlessEmpty } from '../../platform/lists.js';
import { bindOutcomes, noteStart } from './binding.js';
import { itemise, NAMED_TESTS } from './itemise.js';
import { checksIn, runsOf, shellResultOf } from './reading.js';

/** Spares a command that went well the cost of compiling every error's pattern. */
const MAY_BE_ERROR = /err|no[t ]|unknown|invalid|illegal|unrecogni|denied|blocked|fatal|can't|go: /i;

const outcomes: Middleware = {
  name: 'checks',
  stage: 'describe',

  post(step): Outcome | undefined {
    const { result } = step.signal;
    if (!step.facts.shell || result.status === 'rejected') return undefined;
    const ended = shellResultOf(result);
    const runs = runsOf(step).map((run) => ({ ...run, failing: run.failing?.slice(0, NAMED_TESTS) }));
    const stumble =
      ended.exit === 'nonzero' || MAY_BE_ERROR.test(ended.output.slice(0, 4000))
        ? readEnvironmentFailure(ended)
        : undefined;
    return { details: { checks: unlessEmpty(runs), stumble } };
  },
};

/** Last, so that a call that was denied costs no look at the files. */
const fingerprints: Middleware = {
  name: 'checks',
  stage: 'advise',
  pre: (step) => noteStart(step, checksIn(step.facts, step.settings)),
  post: (step) => bindOutcomes(step, checksIn(step.facts, step.settings)),
};

const longLists: Middleware = { name: 'checks', stage: 'advise', post: itemise };

export const checks: Feature = {
  middleware: [outcomes, fingerprints, longLists],
  kindOf: (facts, settings) => (facts.kind === 'shell' && checksIn(facts, settings).length > 0 ? 'check' : undefined),
};
