import { owns } from '../../analysis/scope/match.js';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { Place } from '../../engine/workspace/workspace.js';
import type { Occasion } from './occasion.js';
import type { Firing } from './triggers.js';

/** Where a command of the line acts, after its `cd` and git's `-C`. */
export function placeOf({ workspace, facts, cwd }: Occasion, command: SimpleCommand | undefined): Place {
  const steps = command ? [command.dir ?? '.', ...(gitStep(command)?.chdir ?? [])] : [];
  return steps.reduce(
    (from, dir) => workspace.locate(dir, from.absolute),
    facts.shell?.start ?? workspace.locate('.', cwd),
  );
}

/** The branch that a command switches to: '' for one that cannot be known, and undefined if it stays. */
function switchedTo(occasion: Occasion, command: SimpleCommand): string | undefined {
  const { verb, rest = [] } = gitStep(command) ?? {};
  if ((verb !== 'switch' && verb !== 'checkout') || rest.includes('--')) return undefined;
  const made = rest.findIndex((word) => /^(-[a-z]*[bBcC]|--create|--orphan)$/.test(word));
  if (made >= 0) return rest[made + 1] ?? '';
  const [name, other] = rest.filter((word) => word === '-' || !word.startsWith('-'));
  if (name === undefined || other !== undefined || name.startsWith('.')) return undefined;
  const { workspace } = occasion;
  const isFile =
    verb === 'checkout' && workspace.files?.content(workspace.locate(name, placeOf(occasion, command).absolute));
  return isFile ? undefined : name.replace(/^-$/, '');
}

/** The branch that will be checked out when the line has come to what set the rule off. */
function branchFor(occasion: Occasion, { command, files }: Firing): string | undefined {
  const commands = occasion.facts.shell?.analysis.commands ?? [];
  const own = commands.find((one) => one === command);
  const place = occasion.facts.writes.find(({ path }) => !own && path === files[0]) ?? placeOf(occasion, own);
  const now = occasion.workspace.files?.branchAt(place);
  const earlier = own ? commands.slice(0, commands.indexOf(own)) : commands;
  const here = earlier.filter((one) => occasion.workspace.files?.branchAt(placeOf(occasion, one)) === now);
  return here.reduce((branch, one) => switchedTo(occasion, one) ?? branch, now);
}

export function isOnBranch(occasion: Occasion, firing: Firing): boolean {
  const { branch } = firing.rule;
  const name = branch && branchFor(occasion, firing);
  return !branch || (!!name && owns(branch, name));
}
