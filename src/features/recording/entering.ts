/** Notices that a session's branch has become known, or has changed. */
import { join } from 'node:path';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { CallStep, Step } from '../../engine/middleware.js';
import type { Place } from '../../engine/workspace/workspace.js';
import type { Draft } from '../../events/types.js';
import { BRANCHES, currentBranch, DETACHED, isSameBranch } from './branch.js';

/** The project's root in the work tree that holds `place`, since a submodule on the way has a branch of its own. */
function rootAbove({ absolute, path = '.' }: Place): Place {
  const depth = path === '.' || path.startsWith('..') ? 0 : path.split('/').length;
  return { absolute: join(absolute, '../'.repeat(depth), '.'), path: '.' };
}

function branchSeen({ signal, workspace }: Step, where?: Place): string | undefined {
  if (!workspace.files) return signal.branch || undefined;
  const place = where ?? workspace.locate('.', signal.cwd);
  return place.path === undefined ? undefined : (workspace.files.branchAt(rootAbove(place)) ?? DETACHED);
}

/** A `branch.entered`, if one is due. A session that has never been on a branch gets none. */
export function entering(step: Step, where?: Place): Draft[] {
  const { agent } = step.signal;
  const seen = branchSeen(step, where);
  if (!seen || isSameBranch(currentBranch(step.stateOf(BRANCHES), agent) ?? DETACHED, seen)) return [];
  return [{ type: 'branch.entered', agent, branch: seen === DETACHED ? undefined : seen }];
}

const switchesBranch = (command: SimpleCommand): boolean => /^(checkout|switch)$/.test(gitStep(command)?.verb ?? '');

/** Puts the events of a command's end on the branch that its checks ran on, in whichever work tree that was. */
export function onItsBranch(step: CallStep<'post'>, events: Draft[]): Draft[] {
  const { shell } = step.facts;
  if (!shell) return events;
  const { commands } = shell.analysis;
  const check = step.details.checks?.at(-1)?.command.split(' ') ?? [];
  const ran = commands.findLast(({ program }) => check.some((word) => word.endsWith(program)));
  if (!ran) return [...entering(step), ...events];
  // As in `npm test && git switch main`.
  if (commands.slice(commands.indexOf(ran)).some(switchesBranch)) return [...events, ...entering(step)];
  return [...entering(step, step.workspace.locate(ran.dir ?? '.', shell.start.absolute)), ...events];
}
