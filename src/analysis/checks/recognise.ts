import { analyseShell } from '../shell/analyse.js';
import type { SimpleCommand } from '../shell/types.js';
import { nameCheck } from './name.js';
import { identify } from './runners.js';
import { strongestKind } from './task-names.js';
import type { Check, CustomCheck, Identity } from './types.js';
import { hasFlag } from './words.js';

export type { Check, CheckKind, CustomCheck } from './types.js';

/** Flags with which a command prints help, lists or never ends, and so gives no verdict. */
const NO_VERDICT = [
  ...['--help', '-h', '-help', '--version', '--watch', '--watchAll', '--init', '--dry-run'],
  ...['--list', '--list-tests', '--listTests', '--collect-only', '--showConfig', '--print-config'],
];

function givesNoVerdict({ program }: SimpleCommand, args: readonly string[]): boolean {
  // A dry run is how PHP CS Fixer checks.
  const isFixer = [program, ...args].some((word) => word.endsWith('php-cs-fixer'));
  return hasFlag(isFixer ? args.filter((arg) => arg !== '--dry-run') : args, ...NO_VERDICT);
}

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

/**
 * What the line of shell given to a launcher checks. It is analysed apart, so that paths in a container never count as
 * this project's files, and stays one check, since only the whole can be run again.
 */
function identifyLine(words: readonly string[], custom: readonly CustomCheck[], nesting: number): Identity | undefined {
  const { commands } = analyseShell(words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' '));
  const inner = checksAmong(commands, custom, nesting);
  const kind = strongestKind(inner.map((check) => check.kind));
  if (!kind) return undefined;
  if (inner.length > 1) return { kind, inner, launched: 0, several: true };
  return { kind, inner, launched: 0, tool: inner[0]?.tool, several: inner[0]?.several };
}

function checksAmong(commands: readonly SimpleCommand[], custom: readonly CustomCheck[], nesting: number): Check[] {
  return commands.flatMap((run, at) => {
    const known = identify(run.program, run.args, (words, depth) => identifyLine(words, custom, depth), nesting);
    const own = identifyCustom(run, custom);
    // A launcher's flags are its own: `docker run --init` does not set a tool up.
    const args = run.args.slice(run.args.length - (known?.launched ?? run.args.length));
    if (!(own ?? known) || givesNoVerdict(run, args)) return [];
    const identity = { ...known, ...own } as Identity;
    const check: Check = { ...identity, command: nameCheck(run, identity.tool, identity.launched), run };
    if (run.dir !== undefined && run.dir !== '.') check.dir = run.dir;
    const later = commands.slice(at + 1);
    if (run.pipedTo.length > 0) check.filters = filtersOf(run, later);
    check.followed = later.some((command) => command.effect !== 'neutral' && !check.filters?.includes(command));
    return [check];
  });
}

/** The tests, linters, type checks and builds among a line's commands, in order. The project's own take precedence. */
export function recogniseChecks(commands: readonly SimpleCommand[], custom: readonly CustomCheck[] = []): Check[] {
  return checksAmong(commands, custom, 0);
}
