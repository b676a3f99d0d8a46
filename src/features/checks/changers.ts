/** Which commands of a line change the files that a fingerprint covers. */
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import { type GitStep, gitStep } from '../../analysis/shell/git-step.js';
import { among } from '../../analysis/shell/programs/options.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { Place, Target, Workspace } from '../../engine/workspace/workspace.js';
import { isOrchestration } from '../../platform/fingerprint.js';

const MAX_WRITES = 200;
const HARMLESS = 'mkdir mktemp source . trap wait gh glab orch';
const MOVES_TREE = 'pull merge rebase cherry-pick revert am';
/** What formatters, generators and the scripts that run them are called. */
const REWRITES = /^(--(write|fix)|(fmt|format|gen|generate|codegen)(:(?!check).*)?|.*:(fix|write))$/;

/** `maybe` is a program of which nothing is known. */
export type Changes = 'yes' | 'maybe' | 'no';

/** Those of `places` that a fingerprint covers. */
export function covered<P extends Place>({ files }: Workspace, places: readonly P[]): P[] {
  return files?.governed(places.filter(({ path }) => !isOrchestration(path ?? ''))) ?? [];
}

/** The files that one command of a line writes. The line starts at `start`. */
export function targetsOf(command: SimpleCommand, start: Place, workspace: Workspace): Target[] {
  return command.writes
    .slice(0, MAX_WRITES)
    .flatMap((write) => workspace.targetsOf({ ...write, restoredFrom: undefined }, start.absolute));
}

function gitChanges({ verb, rest }: GitStep, branch: string | undefined): boolean {
  const has = (flag: RegExp): boolean => rest.some((word) => flag.test(word));
  const operands = rest.filter((word) => word === '-' || !word.startsWith('-'));
  if (verb === 'checkout' || verb === 'switch') {
    // A new branch starts with the files as they are, unless it is given another start.
    const sources = operands.slice(has(/^(-q?[bBcC]|--create)$/) ? 1 : 0);
    return sources.some((source) => source !== branch && source !== 'HEAD');
  }
  if (verb === 'reset') return has(/^--(hard|merge|keep)$/);
  if (verb === 'clean') return !has(/^(-[a-z]*[nX]|--dry-run)/);
  if (verb === 'stash') return !among('drop clear create store', rest[0] ?? '');
  return among(MOVES_TREE, verb);
}

export function changesOf(command: SimpleCommand, start: Place, workspace: Workspace): Changes {
  const { program, args, effect, writes } = command;
  const isIdle = (target: Target): boolean =>
    workspace.files?.exists(target) ? program === 'touch' : target.mode === 'remove';
  const targets = targetsOf(command, start, workspace).filter((target) => !isIdle(target));
  if (covered(workspace, targets).length > 0) return 'yes';
  if (effect !== 'other') return effect === 'write' && writes.length === 0 ? 'yes' : 'no';
  const git = gitStep(command);
  if (git) {
    const where = [command.dir ?? '.', ...git.chdir].reduce((from, dir) => workspace.locate(dir, from.absolute), start);
    return where.path !== undefined && gitChanges(git, workspace.files?.branchAt(where)) ? 'yes' : 'no';
  }
  if (among(HARMLESS, program)) return 'no';
  if (recogniseChecks([command]).length > 0) return args.some((word) => /^--(write|fix)$/.test(word)) ? 'yes' : 'no';
  return args.some((word) => REWRITES.test(word)) && !args.includes('--check') ? 'yes' : 'maybe';
}
