import type { SimpleCommand } from '../shell/types.js';
import { nameCheck } from './name.js';
import { identify } from './runners.js';
import type { Check, CustomCheck, Identity } from './types.js';
import { hasFlag } from './words.js';

export type { Check, CheckKind, CustomCheck } from './types.js';

/** Flags with which a command prints help, lists or never ends, and so gives no verdict. */
const NO_VERDICT = [
  ...['--help', '-h', '-help', '--version', '--watch', '--watchAll', '--init', '--dry-run'],
  ...['--list', '--list-tests', '--listTests', '--collect-only', '--showConfig', '--print-config'],
];

function withoutDotSlash(word: string): string {
  return word.startsWith('./') ? word.slice(2) : word;
}

function identifyCustom(run: SimpleCommand, custom: readonly CustomCheck[]): Identity | undefined {
  const typed = [run.invoked, ...run.args].map(withoutDotSlash);
  const forms = /^(?:ba|z)?sh$/.test(run.program) ? [typed, typed.slice(1)] : [typed];
  const match = custom.find(({ command }) => {
    const prefix = command.trim().split(/\s+/).map(withoutDotSlash);
    return forms.some((words) => prefix.every((word, at) => word === words[at]));
  });
  return match && { kind: match.kind };
}

function filtersOf(run: SimpleCommand, later: readonly SimpleCommand[]): SimpleCommand[] {
  const filters: SimpleCommand[] = [];
  for (const command of later) {
    if (command.program === run.pipedTo[filters.length]) filters.push(command);
  }
  return filters;
}

/** The tests, linters, type checks and builds among a line's commands, in order. The project's own take precedence. */
export function recogniseChecks(commands: readonly SimpleCommand[], custom: readonly CustomCheck[] = []): Check[] {
  return commands.flatMap((run, at) => {
    const known = identify(run.program, run.args);
    const own = identifyCustom(run, custom);
    if (!(own ?? known) || hasFlag(run.args, ...NO_VERDICT)) return [];
    const identity = { ...known, ...own } as Identity;
    const check: Check = { ...identity, command: nameCheck(run, identity.tool), run };
    if (run.dir !== undefined && run.dir !== '.') check.dir = run.dir;
    if (run.pipedTo.length > 0) check.filters = filtersOf(run, commands.slice(at + 1));
    return [check];
  });
}
