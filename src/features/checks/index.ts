/** Reads the outcome of tests, linters, type checkers and builds from a shell command's result. */

import { readEnvironmentFailure } from '../../analysis/checks/environment.js';
import { readOutcomes } from '../../analysis/checks/outcome.js';
import { storedPaths } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import type { CheckRun } from '../../events/values.js';
import { unlessEmpty } from '../../platform/lists.js';
import { bindOutcomes, noteStart } from './binding.js';
import { checksIn, MAX_CHECKS, shellResultOf, storedCommand } from './reading.js';

/** Spares a command that went well the cost of compiling every error's pattern. */
const MAY_BE_ERROR = /err|no[t ]|unknown|invalid|illegal|unrecogni|denied|blocked|fatal|can't|go: /i;

const outcomes: Middleware = {
  name: 'checks',
  stage: 'describe',

  post({ signal: { result }, facts, workspace, settings }): Outcome | undefined {
    const { shell } = facts;
    if (!shell || result.status === 'rejected') return undefined;
    const ended = shellResultOf(result);
    const found = checksIn(facts, settings);
    const runs = (found.length > 0 ? readOutcomes(found, ended) : []).flatMap((run): CheckRun[] => {
      const place = workspace.locate(run.dir ?? '.', shell.start.absolute);
      // A check of some other folder says nothing about this project.
      if (place.path === undefined) return [];
      const failing = run.failing?.slice(0, 5);
      return [{ ...run, command: storedCommand(run.command, settings), dir: storedPaths([place])[0], failing }];
    });
    const stumble =
      ended.exit === 'nonzero' || MAY_BE_ERROR.test(ended.output.slice(0, 4000))
        ? readEnvironmentFailure(ended)
        : undefined;
    return { details: { checks: unlessEmpty(runs.slice(0, MAX_CHECKS)), stumble } };
  },
};

/** Last, so that a call that was denied costs no look at the files. */
const fingerprints: Middleware = {
  name: 'checks',
  stage: 'advise',
  pre: (step) => noteStart(step, checksIn(step.facts, step.settings)),
  post: (step) => bindOutcomes(step, checksIn(step.facts, step.settings)),
};

export const checks: Feature = {
  middleware: [outcomes, fingerprints],
  kindOf: (facts, settings) => (facts.kind === 'shell' && checksIn(facts, settings).length > 0 ? 'check' : undefined),
};
