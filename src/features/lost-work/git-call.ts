/** The git commands of a line, each with its options read and its work tree found. */
import { join, relative } from 'node:path';
import { analyseShell } from '../../analysis/shell/analyse.js';
import { gitStep } from '../../analysis/shell/git-step.js';
import { type Options, parseOptions } from '../../analysis/shell/programs/options.js';
import { literal } from '../../analysis/shell/scope.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { CallStep } from '../../engine/middleware.js';
import type { Files, Place } from '../../engine/workspace/workspace.js';
import type { GitState } from '../../platform/git-state.js';
import { sumOf } from '../../platform/lists.js';
import { toPosix } from '../../platform/project.js';
import { folderOf } from '../authorship/commands.js';
import { type Selection, selectionOf } from '../rules/pathspec.js';

const MAX_SUBMODULES = 50;

/** Options that take a value, by subcommand. */
const VALUED: Readonly<Record<string, string>> = {
  checkout: 'b B orphan conflict',
  clean: 'e exclude',
  commit: 'm F C c t message file reuse-message reedit-message template author date cleanup fixup squash trailer',
  restore: 's source conflict',
  stash: 'm message',
};

export interface GitCall extends Pick<Options, 'separator' | 'has'> {
  verb: string;
  operands: string[];
  /** How many times it is given `-f`. */
  forces: number;
  values(names: string): string[];
  git: GitState;
  folder: Place;
  /** A setting, as `-c` gives it or else as git has it. */
  setting(name: string): string | undefined;
  /** The paths, from the top, that pathspecs name. With none, all. */
  naming(pathspecs: readonly string[]): Selection;
  /** Pathspecs as git receives them from the shell. */
  expanded(pathspecs: readonly string[]): string[];
}

function callOf(step: CallStep<'pre'>, files: Files, start: Place, command: SimpleCommand): GitCall | undefined {
  const { verb, rest } = gitStep(command) ?? {};
  if (!verb || !rest || command.dir === undefined) return undefined;
  const { workspace } = step;
  const global = parseOptions(command.args.map(literal), { valued: 'C c git-dir work-tree', ordered: true });
  const here = folderOf(step, start, command);
  const tree = global.values('work-tree').at(-1)?.value;
  const folder = tree === undefined ? here : workspace.locate(tree, here.absolute);
  const git = files.exists(folder) ? files.gitAt(folder) : undefined;
  const options = parseOptions(rest.map(literal), { valued: `${VALUED[verb] ?? ''} pathspec-from-file` });
  if (!git || options.has('h help dry-run') || (global.has('git-dir') && tree === undefined)) return undefined;

  const onDisk = (path: string, glob?: true): string[] =>
    workspace.targetsOf({ path, mode: 'remove', glob }, folder.absolute).map(({ absolute }) => absolute);
  const expanded = (pathspecs: readonly string[]): string[] =>
    pathspecs.flatMap((pathspec) => {
      const found = command.globs.includes(pathspec) ? onDisk(pathspec, true) : [];
      return found.length > 0 ? found.map((path) => `:(top,literal)${toPosix(relative(git.top, path))}`) : pathspec;
    });
  return {
    verb,
    git,
    folder,
    has: options.has,
    forces: sumOf(rest, (word) => (/^(-[dfqxX]+|--force)$/.test(word) ? word.split('f').length - 1 : 0)),
    separator: options.separator,
    operands: options.operands.map(({ value }) => value),
    values: (names) => options.values(names).map(({ value }) => value),
    expanded,
    naming: (pathspecs) =>
      options.has('pathspec-from-file')
        ? () => false
        : selectionOf(expanded(pathspecs), (path) => toPosix(relative(git.top, onDisk(path)[0] ?? path))),
    setting(name) {
      const given = global.values('c').findLast(({ value }) => value.split('=')[0]?.toLowerCase() === name);
      return given ? (given.value.split('=')[1] ?? 'true') : git.setting(name);
    },
  };
}

/** What `git submodule` does in each submodule, as a shell line. */
function lineInSubmodules({ operands: [action], has }: GitCall, { args }: SimpleCommand): string | undefined {
  if (action === 'foreach') {
    const words = args.slice(args.indexOf('foreach') + 1);
    return words.slice(words.findIndex((word) => !word.startsWith('-'))).join(' ');
  }
  if (!has('f force')) return undefined;
  if (action === 'deinit') return 'git reset --hard; git clean -fd';
  return action === 'update' ? 'git reset --hard' : undefined;
}

export function gitCallsOf(
  step: CallStep<'pre'>,
  files: Files,
  start: Place,
  commands: readonly SimpleCommand[],
): GitCall[] {
  return commands.flatMap((command) => {
    const call = callOf(step, files, start, command);
    if (call?.verb !== 'submodule') return call ?? [];
    const line = lineInSubmodules(call, command);
    if (line === undefined) return [];
    const inner = analyseShell(line).commands;
    return call.git
      .submodules()
      .filter(call.naming(call.operands[0] === 'foreach' ? [] : call.operands.slice(1)))
      .slice(0, MAX_SUBMODULES)
      .map((path) => files.named(join(call.git.top, path)))
      .filter((folder) => files.gitAt(folder)?.top === folder.absolute)
      .flatMap((folder) => inner.flatMap((one) => callOf(step, files, folder, one) ?? []));
  });
}
