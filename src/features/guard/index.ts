import { orchArguments } from '../../analysis/shell/orch-command.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import { storedPaths } from '../../engine/describe.js';
/** An agent that could change what binds it would not be bound, so such calls are left to the person. */
import type { Feature } from '../../engine/feature.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { isOn } from '../../engine/settings/settings.js';
import type { Place, Target } from '../../engine/workspace/workspace.js';
import { ORCHESTRATION, toPosix } from '../../platform/project.js';
import { clip, oneLine } from '../../platform/text.js';
import { APPROVALS_NAME } from '../custom/approvals.js';
import { enabledModules } from '../custom/declared.js';
import { isEnforcing } from '../intents/intent-gate.js';
import { isProtected, LOCAL_REGISTRY } from '../intents/protected.js';
import { rulesOf } from '../rules/load.js';

const FOR_PEOPLE =
  /^(disable|uninstall|purge|respond|import|hook|intent (add|done|fold|unselect)|intent select.* --(default|local)|prefs (set|clear)|lessons retire)\b/;

/** These make rules or let code run, so they are the person's even where there is nothing to enforce yet. */
const ALWAYS_FOR_PEOPLE = /^(trust|rules (add|remove))\b/;
/** It may make a rule. The command refuses an agent's shell, so the person's approval of the call would not help. */
const ACCEPTS_LESSON = /^lessons accept\b/;
const RULES_FILE = /(^|\/)\.orchestration\/rules(\.local)?\.yaml$/i;
/** The person's even where nothing is enforced yet: rules bind agents, and no review sees a change to local settings. */
const ALWAYS_GUARDED = [RULES_FILE, LOCAL_REGISTRY];
const ALWAYS_GUARDED_NAMES = [`${ORCHESTRATION}/rules.`, 'hook_registry.local.'];
const STATE_FOLDER = /\/\.git\/orch(-\w+)?$/i;

/** How `grep`, `rg`, `find` and the like are told to leave the folder alone. */
const EXCLUDED = /((--exclude(-dir)?[= ]|(-not|!) -path |grep -v )\S{0,200}?|!(\*\*\/)?)\.orchestration/g;

/** The approvals go by their name, since git's folder may lie anywhere. A folder put in place could bring them along. */
function grantsTrust({ absolute, mode }: Target): boolean {
  const spelled = toPosix(absolute).toLowerCase();
  return spelled.endsWith(`/${APPROVALS_NAME}`) || (mode !== 'remove' && STATE_FOLDER.test(spelled));
}

/** Where a line does more than look, naming the approvals is enough: a script's writes cannot be seen. */
function mayGrantTrust({ signal, facts }: CallStep<'pre'>): boolean {
  const { action } = signal.call;
  return action.kind === 'shell' && facts.kind !== 'lookup' && action.command.toLowerCase().includes(APPROVALS_NAME);
}

/** Undefined unless the command runs `orch`, and for more than a look. */
function actingArguments(command: SimpleCommand): string[] | undefined {
  const args = orchArguments(command);
  return args?.some((argument) => ['--help', '-h', '--dry-run'].includes(argument)) ? undefined : args;
}

const flagsLast = (args: readonly string[]): string =>
  [...args.filter((one) => !one.startsWith('-')), ...args.filter((one) => one.startsWith('-'))].join(' ');

const acceptsLesson = (command: SimpleCommand): boolean =>
  ACCEPTS_LESSON.test(flagsLast(actingArguments(command) ?? []));

function switchesOff(command: SimpleCommand, isEnforced: boolean): boolean {
  const args = actingArguments(command);
  if (!args) return false;
  const removes = command.args
    .slice(0, command.args.length - args.length)
    .some((argument) => /^(uninstall|remove|rm|un|r)$/.test(argument));
  const words = flagsLast(args);
  if (args[0] === 'trust' && args.includes('--list')) return false;
  return ALWAYS_FOR_PEOPLE.test(words) || (isEnforced && (removes || FOR_PEOPLE.test(words)));
}

function whatItDoes(step: CallStep<'pre'>, touched: readonly Place[], isEnforced: boolean): string | undefined {
  const { action } = step.signal.call;
  const analysis = step.facts.shell?.analysis;
  const command = analysis?.commands.find((one) => switchesOff(one, isEnforced));
  if (touched[0]) return `changes ${touched[0].path ?? touched[0].absolute}`;
  if (command) return `runs "${clip([command.program, ...command.args].join(' '), 80)}"`;
  if (mayGrantTrust(step)) return `may change ${APPROVALS_NAME}`;
  const unseen =
    analysis?.kind === 'write' &&
    analysis.writes.length === 0 &&
    !analysis.commands.some(
      ({ program, args }) => program === 'git' && args.some((argument) => argument.includes(ORCHESTRATION)),
    );
  if (!unseen || action.kind !== 'shell') return undefined;
  const line = action.command.replace(EXCLUDED, '');
  const names = isEnforced ? [ORCHESTRATION, ...ALWAYS_GUARDED_NAMES] : ALWAYS_GUARDED_NAMES;
  return names.some((name) => line.includes(name)) ? `may change ${ORCHESTRATION}` : undefined;
}

export const askFirst: Middleware = {
  name: 'guard',
  stage: 'judge',

  pre(step): Outcome | undefined {
    if (step.facts.shell?.analysis.commands.some(acceptsLesson)) {
      const message = 'orch: only the user accepts a lesson. Ask them to run that command in a terminal of their own.';
      return refuse(step, { reason: 'protected', action: 'deny' }, message);
    }
    const own = step.facts.writes.filter((target) => isProtected(step, target) || grantsTrust(target));
    if (!whatItDoes(step, own, true)) return undefined;
    const isEnforced =
      isEnforcing(step) ||
      (isOn(step.settings, 'rules') && rulesOf(step).length > 0) ||
      enabledModules(step.settings).length > 0;
    const touched = own.filter(
      (target) =>
        isEnforced || ALWAYS_GUARDED.some((file) => file.test(toPosix(target.absolute))) || grantsTrust(target),
    );
    const does = whatItDoes(step, touched, isEnforced);
    if (!does) return undefined;
    const what = isEnforced
      ? "While intents, rules or middleware are enforced, only the user changes orch's ledger, settings, scopes, rules and middleware"
      : "Only the user changes orch's rules and local settings, and trusts middleware";
    const message = `orch: this call ${oneLine(does)}. ${what}, so they need to approve it or do it themselves.`;
    const files = storedPaths(touched);
    return refuse(step, { reason: 'protected', action: 'ask', ...(files.length > 0 && { files }) }, message);
  },
};

export const guard: Feature = { middleware: [askFirst] };
