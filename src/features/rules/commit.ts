/** The trigger `commit`: the files that a line's `git commit` would take. */
import { join } from 'node:path';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import { placeOf } from './branch.js';
import type { Occasion } from './occasion.js';
import { Rehearsal } from './rehearsal.js';
import type { Rule } from './rule.js';
import { type Firing, firedByPaths, pathsOf } from './triggers.js';

const MAX_TAKEN = 20_000;
const SHOWN_FILES = 5;

const verbOf = (command: SimpleCommand): string | undefined => gitStep(command)?.verb;

/** Whether the commit goes to a repository that the line makes, or names in a way that is not followed. */
function isElsewhere(occasion: Occasion, commit: SimpleCommand, earlier: readonly SimpleCommand[]): boolean {
  const { absolute, path } = placeOf(occasion, commit);
  const makesIt = (command: SimpleCommand): boolean =>
    verbOf(command) === 'init' && placeOf(occasion, command).absolute === absolute;
  const isUnknown = commit.dir === undefined || path !== '.';
  return commit.args.some((word) => word.startsWith('--git-dir')) || (isUnknown && earlier.some(makesIt));
}

/** Asks git only when there is such a rule and the line commits. */
export function firedByCommits(rules: readonly Rule[], occasion: Occasion): Firing[] {
  const { files } = occasion.workspace;
  const commands = occasion.facts.shell?.analysis.commands ?? [];
  const commits = commands.filter((command) => verbOf(command) === 'commit');
  if (!files || commits.length === 0 || !rules.some(({ trigger }) => trigger.kind === 'commit')) return [];
  /** By the top of each repository, with how many of the line's commands have been played. */
  const rehearsals = new Map<string, { rehearsal: Rehearsal; played: number }>();
  return commits.flatMap((command) => {
    const at = commands.indexOf(command);
    const staging = files.staging(placeOf(occasion, command));
    if (!staging || isElsewhere(occasion, command, commands.slice(0, at))) return [];
    const { top } = staging;
    const { rehearsal, played } = rehearsals.get(top) ?? {
      rehearsal: new Rehearsal(occasion, files, staging),
      played: 0,
    };
    rehearsals.set(top, { rehearsal, played: at + 1 });
    for (const earlier of commands.slice(played, at)) rehearsal.play(earlier);
    const taken = rehearsal.play(command).slice(0, MAX_TAKEN);
    const paths = pathsOf(taken.map((path) => files.named(join(top, path))));
    return firedByPaths(rules, 'commit', paths).map((firing) => ({ ...firing, command }));
  });
}

const quote = (path: string): string =>
  /^[\w@%+=,./][\w@%+=,./-]*$/.test(path) ? path : `'./${path.replaceAll("'", "'\\''")}'`;

export function howToLeaveOut({ rule, files }: Firing): string | undefined {
  if (rule.trigger.kind !== 'commit') return undefined;
  const them = files.length > 1 ? 'them' : 'it';
  const names = files.slice(0, SHOWN_FILES).map(quote).join(' ');
  const more = files.length > SHOWN_FILES ? ', and the same for the rest' : '';
  return `Leave ${them} out: after any "git add", run "git reset -q -- ${names}" from the project's root${more}, then commit without -a and without naming ${them}.`;
}
