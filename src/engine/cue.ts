import { sep } from 'node:path';
import { gitStep } from '../analysis/shell/git-step.js';
import type { SimpleCommand } from '../analysis/shell/types.js';
import type { Project } from '../platform/project.js';
import { resolveTyped } from '../platform/typed-path.js';
import type { Cue } from '../store/index.js';
import { type CallFacts, inRepository } from './describe.js';
import type { Signal } from './signal.js';

function stagesLedger(command: SimpleCommand, start: string, { dir }: Project): boolean {
  const { verb, rest = [], chdir = [] } = gitStep(command) ?? {};
  const has = (flag: RegExp): boolean => rest.some((word) => flag.test(word));
  if ((verb !== 'add' && verb !== 'stage') || has(/^(-[a-zA-Z]*[unNpi]|--(update|dry-run|patch|intent))/)) return false;
  const paths = rest.filter((word) => !word.startsWith('-'));
  const covers = (path: string): boolean => {
    const named = resolveTyped([start, command.dir ?? '.', ...chdir, path]) + sep;
    return path === ':/' || (dir + sep).startsWith(named) || named.startsWith(`${dir}${sep}agent_trace`);
  };
  return paths.length > 0 ? paths.some(covers) : has(/^(-[a-zA-Z]*A|--all)/);
}

function switchesBranch(command: SimpleCommand): boolean {
  const { verb, rest } = gitStep(command) ?? {};
  return verb === 'switch' || (verb === 'checkout' && !rest?.includes('--'));
}

function ships(command: SimpleCommand): boolean {
  const { program, args } = command;
  const opensRequest = /^(gh pr|glab mr) (create|merge)$/.test(`${program} ${args[0]} ${args[1]}`);
  return opensRequest || /^(commit|push)$/.test(gitStep(command)?.verb ?? '');
}

/** Tells the store what a signal means for where events go. */
export function cueOf({ kind }: Signal, facts: CallFacts, project: Project): Cue | undefined {
  if (kind === 'turn-start') return 'work';
  if (kind === 'turn-end' || kind === 'session-start' || kind === 'session-end') return 'pause';
  const { shell } = facts;
  const commands = shell?.analysis.commands ?? [];
  if (kind === 'post') return shell && (commands.some(ships) ? 'shipped' : 'ran');
  if (kind !== 'pre') return undefined;
  const staging = commands.findIndex((command) => shell && stagesLedger(command, shell.start.absolute, project));
  if (staging >= 0) return commands.slice(0, staging).some(switchesBranch) ? 'leave' : 'stage';
  return inRepository(facts.writes).length > 0 ? 'work' : 'call';
}
