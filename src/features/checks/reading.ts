/** The checks of a call, and how it ended. */
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import type { Check, ShellResult } from '../../analysis/checks/types.js';
import type { CallFacts } from '../../engine/describe.js';
import { chosen, type Settings } from '../../engine/settings/settings.js';
import type { ToolResult } from '../../engine/signal.js';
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
