/** Reads the outcome of tests, linters, type checkers and builds from a shell command's result. */

import { readEnvironmentFailure } from '../../analysis/checks/environment.js';
import { readOutcomes, type ShellResult } from '../../analysis/checks/outcome.js';
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import type { Check } from '../../analysis/checks/types.js';
import type { CallFacts } from '../../engine/describe.js';
import { storedPaths } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import type { Settings } from '../../engine/settings/settings.js';
import { chosen } from '../../engine/settings/settings.js';
import type { ToolResult } from '../../engine/signal.js';
import type { CheckRun } from '../../events/values.js';
import { unlessEmpty } from '../../platform/lists.js';
import type { Options } from './options.js';

const MAX_CHECKS = 8;
/** Spares a command that went well the cost of compiling every error's pattern. */
const MAY_BE_ERROR = /err|no[t ]|unknown|invalid|illegal|unrecogni|denied|blocked|fatal|can't|go: /i;

/** How `timeout` exits, and a shell whose command got SIGINT, SIGKILL or SIGTERM. */
const STOPPED = [124, 130, 137, 143];

function shellResultOf({ status, exitCode, output = '' }: ToolResult): ShellResult {
  const known = exitCode === 0 ? 'zero' : 'nonzero';
  const unfinished = status === 'unfinished' || STOPPED.includes(exitCode ?? 0);
  return { output, exit: exitCode === undefined ? 'unknown' : known, unfinished };
}

function checksIn({ shell }: CallFacts, settings: Settings): Check[] {
  return shell ? recogniseChecks(shell.analysis.commands, chosen<Options>(settings).checks?.commands ?? []) : [];
}

const outcomes: Middleware = {
  name: 'checks',
  stage: 'describe',

  post({ signal: { result }, facts, workspace, settings }): Outcome | undefined {
    const { shell } = facts;
    if (!shell || result.status === 'rejected') return undefined;
    const ended = shellResultOf(result);
    const full = settings.privacy.commands === 'masked';
    const found = checksIn(facts, settings);
    const runs = (found.length > 0 ? readOutcomes(found, ended) : []).flatMap((run): CheckRun[] => {
      const place = workspace.locate(run.dir ?? '.', shell.start.absolute);
      // A check of some other folder says nothing about this project.
      if (place.path === undefined) return [];
      const command = full ? run.command : (run.command.split(' ')[0] ?? '');
      return [{ ...run, command, dir: storedPaths([place])[0] }];
    });
    const stumble =
      ended.exit === 'nonzero' || MAY_BE_ERROR.test(ended.output.slice(0, 4000))
        ? readEnvironmentFailure(ended)
        : undefined;
    return { details: { checks: unlessEmpty(runs.slice(0, MAX_CHECKS)), stumble } };
  },
};

export const checks: Feature = {
  middleware: [outcomes],
  kindOf: (facts, settings) => (facts.kind === 'shell' && checksIn(facts, settings).length > 0 ? 'check' : undefined),
};
