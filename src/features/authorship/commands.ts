/** What a shell command changed, whichever program did it. */
import { gitStep } from '../../analysis/shell/git-step.js';
import { among } from '../../analysis/shell/programs/options.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { CallStep } from '../../engine/middleware.js';
import type { CommandStart } from '../../engine/workspace/authorship-memory.js';
import type { Files, Place } from '../../engine/workspace/workspace.js';
import type { GitState } from '../../platform/git-state.js';
import { unique } from '../../platform/lists.js';
import { commandBehind, hashOf, lengthOf, UNKNOWN } from './authors.js';

const MAX_FOLDERS = 8;

export type AnyCall = CallStep<'pre'> | CallStep<'post'>;

export const callKey = ({ signal }: AnyCall): string => `${signal.session} ${signal.call.id}`;

/** The commands of a shell line, unless it only reads. */
export function commandsOf({ facts: { shell } }: AnyCall): SimpleCommand[] {
  return shell && shell.analysis.kind !== 'lookup' ? shell.analysis.commands : [];
}

/** Whether the line runs one of these subcommands of git, other than to list. */
export function runsGit(step: AnyCall, verbs: string): boolean {
  return commandsOf(step).some((one) => one.effect !== 'lookup' && among(verbs, gitStep(one)?.verb ?? ''));
}

/** Where a command acts, after its `cd` and git's `-C`. */
export function folderOf({ workspace }: AnyCall, start: Place, command: SimpleCommand): Place {
  const steps = [command.dir ?? '.', ...(gitStep(command)?.chdir ?? [])];
  return steps.reduce((from, dir) => (dir === '.' ? from : workspace.locate(dir, from.absolute)), start);
}

/** The work trees in which the line runs anything. */
export function treesOf(step: AnyCall, files: Files): GitState[] {
  const start = step.facts.shell?.start;
  const folders = start ? commandsOf(step).map((command) => folderOf(step, start, command)) : [];
  return unique(
    unique(folders)
      .slice(0, MAX_FOLDERS)
      .flatMap((folder) => files.gitAt(folder) ?? []),
  );
}

/** Whether another agent is known to have changed the file while the command ran. */
function isDisturbed({ signal, nowMs }: CallStep<'post'>, files: Files, place: Place, { atMs }: CommandStart): boolean {
  const { session, agent } = signal;
  const file = files.inGit(place);
  const ran = file && commandBehind(files, file);
  return (
    (!!ran && ran.session !== session && lengthOf(ran.span) < nowMs - atMs) ||
    files.authorship.stretches(place.absolute).some((one) => one.session !== session && one.atMs > atMs) ||
    files.memory(place).writes.some((one) => (one.session !== session || one.agent !== agent) && one.atMs > atMs)
  );
}

export interface Difference {
  place: Place;
  /** Hashes. `found` is `UNKNOWN` if the change may be another agent's. */
  found: string;
  left: string;
}

/** Those of the files that the session has read or written that differ from before a finished command. */
export function changedDuring(step: CallStep<'post'>, files: Files): Difference[] {
  const start = commandsOf(step).length > 0 ? files.authorship.startOf(callKey(step)) : undefined;
  if (!start) return [];
  return start.found.flatMap(({ absolute, stamp, hash: found = UNKNOWN }) => {
    if (files.stamp(absolute) === stamp) return [];
    const place = files.named(absolute);
    const left = hashOf(files, place);
    return left === found ? [] : { place, left, found: isDisturbed(step, files, place, start) ? UNKNOWN : found };
  });
}
