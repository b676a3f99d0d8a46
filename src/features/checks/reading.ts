/** The checks of a call, and how it ended. */
import { readOutcomes } from '../../analysis/checks/outcome.js';
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import type { Check, ShellResult } from '../../analysis/checks/types.js';
import { type CallFacts, storedPaths } from '../../engine/describe.js';
import type { CallStep } from '../../engine/middleware.js';
import { chosen, type Settings } from '../../engine/settings/settings.js';
import type { ToolResult } from '../../engine/signal.js';
import type { CheckRun } from '../../events/values.js';
import type { Options } from './options.js';

export const MAX_CHECKS = 8;
/** How `timeout` exits, and a shell whose command got SIGINT, SIGKILL or SIGTERM. */
const STOPPED = [124, 130, 137, 143];

export function shellResultOf({ status, exitCode, output = '' }: ToolResult): ShellResult {
  const known = exitCode === 0 ? 'zero' : 'nonzero';
  const unfinished = status === 'unfinished' || STOPPED.includes(exitCode ?? 0);
  return { output, exit: exitCode === undefined ? 'unknown' : known, unfinished };
}

export function checksIn({ shell }: CallFacts, settings: Settings): Check[] {
  return shell ? recogniseChecks(shell.analysis.commands, chosen<Options>(settings).checks?.commands ?? []) : [];
}

export function storedCommand(command: string, { privacy }: Settings): string {
  return privacy.commands === 'masked' ? command : (command.split(' ')[0] ?? '');
}

/** The checks that a call ran in this project, each with every failing test that was read. */
export function runsOf({ signal, facts, workspace, settings }: CallStep<'post'>): CheckRun[] {
  const [{ shell }, found] = [facts, checksIn(facts, settings)];
  if (!shell || found.length === 0) return [];
  const runs = readOutcomes(found, shellResultOf(signal.result)).flatMap((run): CheckRun[] => {
    const place = workspace.locate(run.dir ?? '.', shell.start.absolute);
    // A check of some other folder says nothing about this project.
    if (place.path === undefined) return [];
    return [{ ...run, command: storedCommand(run.command, settings), dir: storedPaths([place])[0] }];
  });
  return runs.slice(0, MAX_CHECKS);
}
