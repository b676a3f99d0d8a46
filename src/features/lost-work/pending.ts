/** A work tree's uncommitted changes, as the earlier commands of a line will have left them. */
import { among } from '../../analysis/shell/programs/options.js';
import type { GitState } from '../../platform/git-state.js';
import type { GitCall } from './git-call.js';

export interface Pending {
  /** From the top. */
  path: string;
  /** The index differs from `HEAD`. */
  staged: boolean;
  /** A tracked file differs from the index. */
  unstaged: boolean;
  untracked: boolean;
  ignored?: true;
  /** `HEAD` lacks it. */
  isNew: boolean;
  conflict: boolean;
  /** A commit of this line holds its changes. */
  committed?: true;
}

export function pendingIn(git: GitState, ignored: readonly string[]): Pending[] {
  const listed = [...(git.status() ?? [])].map(([path, letters]): Pending => {
    const untracked = letters === '??';
    const [staged, unstaged] = [!untracked && letters[0] !== ' ', !untracked && letters[1] !== ' '];
    return { path, staged, unstaged, untracked, isNew: /[?A]/.test(letters), conflict: /U|AA|DD/.test(letters) };
  });
  const rest = { staged: false, unstaged: false, untracked: false, isNew: true, conflict: false };
  return [...listed, ...ignored.map((path): Pending => ({ ...rest, path, ignored: true }))];
}

function stage(file: Pending): void {
  if (file.unstaged || file.untracked)
    Object.assign(file, { staged: true, unstaged: false, untracked: false, conflict: false });
}

function unstage(file: Pending): void {
  if (file.staged) Object.assign(file, { staged: false, unstaged: !file.isNew, untracked: file.isNew });
}

function commit(file: Pending): void {
  if (file.staged) Object.assign(file, { staged: false, isNew: false, committed: true });
}

/** The subcommands that `play` follows. */
export const PLAYED = 'add stage commit reset restore';

/** Follows a command that stages, unstages or commits. It is taken to succeed. */
export function play({ verb, has, operands, separator, naming, git }: GitCall, files: readonly Pending[]): void {
  const named = (pathspecs: readonly string[]): Pending[] => {
    const isNamed = naming(pathspecs);
    return files.filter(({ path }) => isNamed(path));
  };
  const tracked = (some: readonly Pending[]): Pending[] => some.filter(({ untracked }) => !untracked);
  if (has('p patch interactive')) return;
  if (among('add stage', verb) && !has('n') && (operands.length > 0 || has('A all u update'))) {
    (has('u update') ? tracked(named(operands)) : named(operands)).forEach(stage);
  } else if (verb === 'commit') {
    if (has('a all') || operands.length > 0) tracked(named(operands)).forEach(stage);
    named(has('i include') ? [] : operands).forEach(commit);
  } else if (verb === 'restore' && has('S staged')) {
    named(operands).forEach(unstage);
  } else if (verb === 'reset' && !has('soft hard merge')) {
    const [first] = operands;
    named(operands.slice(separator ?? Number(first !== undefined && git.isCommit(first)))).forEach(unstage);
  }
}
