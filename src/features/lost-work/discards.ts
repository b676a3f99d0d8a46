/** Which uncommitted changes each git command discards or hides. */
import { join, resolve, sep } from 'node:path';
import { among } from '../../analysis/shell/programs/options.js';
import { lazy } from '../../platform/lists.js';
import { shellWord } from '../../platform/shell-word.js';
import type { Base } from '../authorship/authors.js';
import type { GitCall } from './git-call.js';
import type { Pending } from './pending.js';

export interface Discard {
  takes(file: Pending): boolean;
  /** What the files go back to. */
  base: Base;
  /** They can be had back from a stash. */
  hides?: true;
  /** It can reach ignored files. */
  ignoredToo?: boolean;
  /** The subcommand and options that do the same to the files named after them. */
  narrower?: string;
  /** Another way forward, as a sentence. */
  advice?: string;
}

type Reader = (call: GitCall) => Discard | undefined;

const RESTORE = 'restore --staged --worktree';
const WAIT = 'Wait until they are committed, or ask the user.';

const isChanged = ({ staged, unstaged }: Pending): boolean => staged || unstaged;
const isHead = (commit: string | undefined): boolean => commit === undefined || among('HEAD @', commit);
const isTrue = (value: string | undefined): boolean => /^(true|yes|on|1)$/i.test(value ?? '');

/** Another commit than `HEAD` may have a file where an untracked one is. */
function overwrites({ git }: GitCall, commit: string | undefined): (file: Pending) => boolean {
  const added = lazy(() => new Set(isHead(commit) ? [] : git.addedBy(commit ?? '')));
  return ({ untracked, path }) => untracked && added().has(path);
}

function everything(call: GitCall, commit?: string, advice?: string): Discard {
  const isOverwritten = overwrites(call, commit);
  return { takes: (file) => isChanged(file) || isOverwritten(file), base: 'HEAD', narrower: RESTORE, advice };
}

/** `reset --merge`, which most aborts are, keeps what is not staged, and fails on a file that is both. */
const MERGE_RESET: Discard = {
  takes: ({ staged, unstaged, conflict }) => conflict || (staged && !unstaged),
  base: 'HEAD',
  advice: WAIT,
};

/** Files are put back from `source`, or with none from the index. An `overlay` leaves those that the source lacks. */
function restoring(
  call: GitCall,
  paths: readonly string[],
  source: string | undefined,
  overlay: boolean,
): Discard | undefined {
  if (paths.length === 0) return undefined;
  const isNamed = call.naming(paths);
  if (source === undefined) {
    const takes = ({ path, unstaged, conflict }: Pending): boolean =>
      isNamed(path) && unstaged && (!conflict || call.has('ours theirs m merge'));
    return { takes, base: '', narrower: 'restore' };
  }
  const whole = everything(call, source);
  return {
    ...whole,
    takes: (file) => isNamed(file.path) && whole.takes(file) && !(overlay && file.isNew && !file.untracked),
    narrower: isHead(source) ? RESTORE : `${RESTORE} --source=${shellWord(source)}`,
  };
}

const reset: Reader = (call) => {
  const [commit] = call.operands;
  if (call.has('merge')) return MERGE_RESET;
  if (!call.has('hard')) return undefined;
  if (isHead(commit)) return everything(call);
  const advice = `To move the branch and keep uncommitted changes, run: git reset --keep ${shellWord(commit ?? '')}`;
  const whole = everything(call, commit, advice);
  return { ...whole, takes: (file) => file.committed || whole.takes(file) };
};

const UNFORCED = 'To change branches and keep uncommitted changes, leave out the option that forces it.';

const checkout: Reader = (call) => {
  const { operands, separator, has, git } = call;
  const [first] = operands;
  const hasCommit =
    separator === undefined ? first !== undefined && (first === '-' || git.isCommit(first)) : separator > 0;
  const paths = has('b B orphan detach t track') ? [] : operands.slice(Number(hasCommit));
  const forced = has('f force') ? everything(call, hasCommit ? first : undefined, first && UNFORCED) : undefined;
  if (paths.length === 0) return forced;
  // A lone name that is neither a commit nor a file is a remote's branch.
  const isBranch = !hasCommit && separator === undefined && paths.length === 1 && git.isRemoteBranch(first ?? '');
  return isBranch ? forced : restoring(call, paths, hasCommit ? first : undefined, !has('no-overlay'));
};

const restore: Reader = (call) => {
  const { has, values, operands } = call;
  if (has('S staged') && !has('W worktree')) return undefined;
  return restoring(call, operands, values('s source').at(-1) ?? (has('S staged') ? 'HEAD' : undefined), has('overlay'));
};

/** The absolute paths that a `clean` removes, as git itself lists them. */
function cleanedBy({ has, values, operands, expanded, forces, git, folder }: GitCall): string[] {
  const flags = [...['d', 'x', 'X'].filter(has).map((letter) => `-${letter}`), ...(forces > 1 ? ['-ff'] : [])];
  const args = [...flags, ...values('e exclude').map((one) => `--exclude=${one}`), '--', ...expanded(operands)];
  return git.cleaned(folder.absolute, args).map((name) => resolve(folder.absolute, name));
}

const isWithin = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => (path + sep).startsWith(folder + sep));

const clean: Reader = (call) => {
  const { has, operands, git } = call;
  if (has('n') || (!has('f force') && call.setting('clean.requireforce') !== 'false')) return undefined;
  const removed = lazy(() => cleanedBy(call));
  const isNamed = call.naming(operands.length > 0 ? operands : ['.']);
  // Git cannot know of a file that an earlier command of the line unstages.
  const isUnstaged = (path: string): boolean => !has('X') && git.status()?.get(path) !== '??' && isNamed(path);
  return {
    takes: ({ path, untracked, ignored }) =>
      (untracked && isUnstaged(path)) || ((untracked || !!ignored) && isWithin(removed(), join(git.top, path))),
    base: 'HEAD',
    ignoredToo: has('x X'),
    narrower: has('x X') ? 'clean -fx' : 'clean -f',
  };
};

const stash: Reader = ({ operands, separator, has, naming }) => {
  const [action = 'push', ...paths] = separator === 0 ? ['push', ...operands] : operands;
  if (!among('push save', action)) return undefined;
  const isNamed = naming(action === 'push' ? paths : []);
  const [all, keeps] = [has('a all'), has('k keep-index')];
  const untracked = all || has('u include-untracked');
  const isTaken = (file: Pending): boolean =>
    has('S staged') ? file.staged : (keeps ? file.unstaged : isChanged(file)) || (untracked && file.untracked);
  const options = [all ? '-a' : untracked && '-u', keeps && '--keep-index', has('S staged') && '--staged'];
  return {
    takes: (file) => isNamed(file.path) && (file.ignored ? all : isTaken(file)),
    base: keeps ? '' : 'HEAD',
    hides: true,
    ignoredToo: all,
    narrower: ['stash push', ...options.filter(Boolean)].join(' '),
  };
};

const remove: Reader = ({ has, operands, naming }) => {
  if (!has('f force') || has('n cached') || operands.length === 0) return undefined;
  const isNamed = naming(operands);
  return { takes: (file) => isChanged(file) && isNamed(file.path), base: 'HEAD', narrower: 'rm -f' };
};

function autostashes({ verb, has, values, setting }: GitCall): boolean {
  if (has('autostash no-autostash')) return !has('no-autostash');
  const rebases = (): boolean =>
    has('r rebase no-rebase')
      ? !has('no-rebase') && values('rebase').at(-1) !== 'false'
      : !among('false no off 0', setting('pull.rebase') ?? 'false');
  return isTrue(setting(`${verb === 'pull' ? (rebases() ? 'rebase' : 'merge') : verb}.autostash`));
}

/** A merge, a rebase and their kin. */
const operation: Reader = (call) => {
  const { verb, has, git } = call;
  if (has('abort skip')) {
    if (git.operation !== verb) return undefined;
    return verb === 'rebase' ? { takes: isChanged, base: 'HEAD', advice: WAIT } : MERGE_RESET;
  }
  if (!among('merge rebase pull', verb) || has('continue quit edit-todo show-current-patch')) return undefined;
  const advice = 'Run it with --no-autostash. If git then refuses, wait until they are committed, or ask the user.';
  return autostashes(call) ? { takes: isChanged, base: 'HEAD', hides: true, advice } : undefined;
};

const READERS: Readonly<Record<string, Reader>> = {
  reset,
  checkout,
  restore,
  clean,
  stash,
  rm: remove,
  switch: (call) =>
    call.has('f force discard-changes') ? everything(call, call.operands.at(-1), UNFORCED) : undefined,
  'read-tree': (call) =>
    call.has('u') && call.has('reset') && !call.has('n') ? everything(call, call.operands.at(-1)) : undefined,
  'checkout-index': (call) =>
    call.has('f force') && !call.has('prefix temp')
      ? restoring(call, call.has('a all') ? ['.'] : call.operands, undefined, true)
      : undefined,
  ...Object.fromEntries(['merge', 'rebase', 'pull', 'cherry-pick', 'revert', 'am'].map((verb) => [verb, operation])),
};

/** The paths of the work trees that a command removes whole. `known` are those in which other sessions work. */
export function removedTrees(call: GitCall, known: readonly string[]): string[] {
  const { verb, operands, forces } = call;
  if (verb === 'clean' && forces > 1 && !call.has('n')) {
    const removed = cleanedBy(call);
    return known.filter((tree) => isWithin(removed, tree));
  }
  const [action, name] = operands;
  if (verb !== 'worktree' || action !== 'remove' || !name || forces === 0) return [];
  // Git also takes the end of a path.
  return [known.find((tree) => tree.endsWith(sep + name)) ?? name];
}

export const TREE_REMOVAL: Discard = {
  takes: (file) => isChanged(file) || file.untracked,
  base: 'HEAD',
  advice: WAIT,
};

export const mayDiscard = (verb: string): boolean => Object.hasOwn(READERS, verb) || among('worktree submodule', verb);

/** Undefined for a command that leaves uncommitted changes in place. One that asks about each change is left to that. */
export function discardOf(call: GitCall): Discard | undefined {
  return Object.hasOwn(READERS, call.verb) && !call.has('p patch') ? READERS[call.verb]?.(call) : undefined;
}
