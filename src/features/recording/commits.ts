/** Records the subjects of the commits that a command made. */
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { Syntax } from '../../analysis/shell/types.js';
import type { CallStep } from '../../engine/middleware.js';
import type { CommitMade } from '../../events/commits.js';
import type { Draft } from '../../events/types.js';
import { type CommitCommand, commitCommands } from './commit-commands.js';

const MOST_SUBJECTS = 10;
/** Git's summary of a new commit, as in `[main (root-commit) 1a2b3c4] Add the parser`. */
const SUMMARY = /^\[[^\n\]]{1,300} [0-9a-f]{7,64}\] (.+)$/gm;
/** A row of `git log --oneline`. */
const LOGGED = /^[* ]*[0-9a-f]{7,64} (?:\([^\n)]*\) )?(.+)$/gm;

export type Commits = Pick<CommitMade, 'subjects' | 'amends'>;

/** `made` has the subject of each command that is known to have made a commit. */
function commitsOf(made: readonly Pick<CommitCommand, 'subject' | 'amends'>[]): Commits | undefined {
  const named = made.filter(({ subject }) => subject);
  const subjects = named.flatMap(({ subject = '' }, at) => (named[at + 1]?.amends ? [] : subject));
  if (subjects.length === 0) return undefined;
  return { subjects: subjects.slice(0, MOST_SUBJECTS), amends: named[0]?.amends || undefined };
}

const captured = (pattern: RegExp, output: string): string[] =>
  Array.from(output.matchAll(pattern), ([, subject = '']) => subject.trim());

/** A `commit.made`, if git's summary, the line's exit status or a log that it printed shows a commit in this project. */
export function committed({ signal, facts, settings, workspace }: CallStep<'post'>): Draft[] {
  const { agent, call, result } = signal;
  const { shell } = facts;
  if (!shell || call.action.kind !== 'shell' || settings.privacy.commands !== 'masked') return [];
  const commands = commitCommands(shell.analysis.commands, call.action.command);
  if (commands.length === 0) return [];
  const [summaries, logged] = [captured(SUMMARY, result.output ?? ''), captured(LOGGED, result.output ?? '')];
  // Where the host gives no exit status, only the output can tell of a failure.
  const exitedWell =
    result.status === 'ok' &&
    (result.exitCode === 0 || !/^(error|fatal|nothing|no changes)|fail/im.test(result.output ?? ''));
  const made = commands.flatMap((one, at) => {
    const isLaters = (subject: string): boolean =>
      subject !== one.subject && commands.slice(at + 1).some((later) => later.subject === subject);
    const summary = one.quiet || isLaters(summaries[0] ?? '') ? undefined : summaries.shift();
    const proven = (exitedWell && one.command.successImplied) || logged.includes(one.subject ?? '');
    const isOurs = one.dir !== undefined && workspace.locate(one.dir, shell.start.absolute).path !== undefined;
    return isOurs ? { amends: one.amends, subject: summary ?? (proven ? one.subject : undefined) } : [];
  });
  const commits = commitsOf(made);
  return commits ? [{ type: 'commit.made', agent, callId: call.id, ...commits }] : [];
}

/** What a stored command shows of its commits, given that it exited 0. Older releases recorded no more. */
export function commitsShownBy(stored: string, syntax?: Syntax): Commits | undefined {
  return commitsOf(
    commitCommands(analyseShell(stored, syntax).commands, '').filter(
      ({ command, dir }) => command.successImplied && dir !== undefined && !/^([/~…]|\.\.|\w:)/.test(dir),
    ),
  );
}
