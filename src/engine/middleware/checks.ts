import { readOutcomes, type ShellResult } from '../../checks/outcome.js';
import type { CheckRun } from '../../events/values.js';
import { storedPaths } from '../describe.js';
import type { Middleware, Outcome } from '../middleware.js';
import type { ToolResult } from '../signal.js';

const MAX_CHECKS = 8;

function shellResultOf({ status, exitCode, output = '' }: ToolResult): ShellResult {
  const known = exitCode === 0 ? 'zero' : 'nonzero';
  return { output, exit: exitCode === undefined ? 'unknown' : known, unfinished: status === 'unfinished' };
}

export const checks: Middleware = {
  name: 'checks',

  post({ signal: { result }, facts: { shell }, workspace, settings }): Outcome | undefined {
    if (!shell?.checks.length || result.status === 'rejected') return undefined;
    const full = settings.privacy.commands === 'masked';
    const runs = readOutcomes(shell.checks, shellResultOf(result)).flatMap((run): CheckRun[] => {
      const place = workspace.locate(run.dir ?? '.', shell.start.absolute);
      // A check of some other folder says nothing about this project.
      if (place.path === undefined) return [];
      const command = full ? run.command : (run.command.split(' ')[0] ?? '');
      return [{ ...run, command, dir: storedPaths([place])[0] }];
    });
    return runs.length > 0 ? { details: { checks: runs.slice(0, MAX_CHECKS) } } : undefined;
  },
};
