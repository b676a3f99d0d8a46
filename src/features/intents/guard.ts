import type { SimpleCommand } from '../../analysis/shell/types.js';
import { storedPaths } from '../../engine/describe.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { ORCHESTRATION } from '../../platform/project.js';
import { clip, oneLine } from '../../platform/text.js';
import { isEnforcing } from './intent-gate.js';
import { orchArguments } from './orch-command.js';
import { isProtected } from './protected.js';

const FOR_PEOPLE =
  /^(disable|uninstall|purge|respond|import|hook|intent (add|done)|intent select.* --default|prefs (set|clear)|lessons (accept|retire))\b/;

/** How `grep`, `rg`, `find` and the like are told to leave the folder alone. */
const EXCLUDED = /((--exclude(-dir)?[= ]|(-not|!) -path |grep -v )\S{0,200}?|!(\*\*\/)?)\.orchestration/g;

function switchesOff(command: SimpleCommand): boolean {
  const args = orchArguments(command);
  if (!args || args.some((argument) => ['--help', '-h', '--dry-run'].includes(argument))) return false;
  const removes = command.args
    .slice(0, command.args.length - args.length)
    .some((argument) => /^(uninstall|remove|rm|un|r)$/.test(argument));
  return (
    removes ||
    FOR_PEOPLE.test(
      [...args.filter((one) => !one.startsWith('-')), ...args.filter((one) => one.startsWith('-'))].join(' '),
    )
  );
}

function whatItDoes(step: CallStep<'pre'>, touched: readonly Place[]): string | undefined {
  const { action } = step.signal.call;
  const analysis = step.facts.shell?.analysis;
  const command = analysis?.commands.find(switchesOff);
  if (touched[0]) return `changes ${touched[0].path ?? touched[0].absolute}`;
  if (command) return `runs "${clip([command.program, ...command.args].join(' '), 80)}"`;
  const unseen =
    analysis?.kind === 'write' &&
    analysis.writes.length === 0 &&
    !analysis.commands.some(
      ({ program, args }) => program === 'git' && args.some((argument) => argument.includes(ORCHESTRATION)),
    );
  return unseen && action.kind === 'shell' && action.command.replace(EXCLUDED, '').includes(ORCHESTRATION)
    ? `may change ${ORCHESTRATION}`
    : undefined;
}

/** While the gate enforces, an agent that could edit the rules would not be bound by them. */
export const guard: Middleware = {
  name: 'guard',
  stage: 'judge',

  pre(step): Outcome | undefined {
    const touched = step.facts.writes.filter((target) => isProtected(step, target));
    const does = whatItDoes(step, touched);
    if (!does || !isEnforcing(step)) return undefined;
    const message = `orch: this call ${oneLine(does)}. While intents are enforced, only the user changes orch's ledger, settings and scopes, so they need to approve it or do it themselves.`;
    const files = storedPaths(touched);
    return refuse(step, { reason: 'protected', action: 'ask', ...(files.length > 0 && { files }) }, message);
  },
};
