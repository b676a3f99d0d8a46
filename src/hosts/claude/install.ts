import { join, resolve } from 'node:path';
import { readText } from '../../platform/files.js';
import { type JsonObject, objectOf, parseOrUndefined } from '../../platform/json.js';
import { projectAt, toPosix } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';
import { mainCheckout } from '../../platform/work-trees.js';
import type { Environment, Setup } from '../host.js';
import type { JsonEdit } from '../install/json-edit.js';
import type { Plan } from '../install/plan.js';
import { hookCommand, isForPowershell, type Wired, wireHook } from '../install/wiring.js';
import { unwireLocalParts, wirePlugin, wireServer, wireUserServer } from './plugin.js';

/**
 * `PostToolBatch` is the only word of calls that the client refused, and of where a parallel batch ends. `Interrupt`
 * comes from the mod instead: a client that does not know an event starts with a warning to dismiss.
 */
const EVENTS = [
  ...['SessionStart', 'UserPromptSubmit', 'Stop', 'StopFailure', 'SessionEnd', 'SubagentStart', 'SubagentStop'],
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch'],
];

const MAX_STATE_BYTES = 64 * 1024 * 1024;

/**
 * On Windows the client would choose Git Bash if it found one. PowerShell is always there, and is what Copilot CLI
 * gives the same command to.
 */
export function handlerFor(wired: Wired): JsonObject {
  return {
    type: 'command',
    command: hookCommand('claude', wired),
    ...(isForPowershell(wired) && { shell: 'powershell' }),
  };
}

function wireHooks(settings: JsonEdit, scope: Wired['scope']): void {
  for (const event of EVENTS) wireHook(settings, event, handlerFor({ scope, event }));
  for (const shell of ['Bash', 'PowerShell'])
    settings.include(['permissions', 'allow'], `${shell}(orch intent select:*)`);
}

/** The local settings at the top of the work tree are the only ones that load wherever the client starts. */
export function install(plan: Plan): void {
  const path = join(plan.top, '.claude', 'settings.local.json');
  const shared = !plan.canHide(path);
  plan.editJson(path, (settings) => {
    wireHooks(settings, shared ? 'shared' : 'local');
    if (shared) return unwireLocalParts(plan, settings);
    wirePlugin(plan, settings);
    wireServer(plan, settings);
  });
  if (shared)
    plan.notes.push(
      `Git does not ignore ${plan.label(path)}, so its hooks look for "orch" on the PATH, which is slower. Agents select intents from the shell, and the mod is left out.`,
    );
  else plan.exclude(path);
}

export function homeFolder(env: Environment, home: string): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

/** The server goes into the plugin, since the client keeps a user's servers in a file that it rewrites all the time. */
export function installForUser(plan: Plan, env: Environment, home: string): void {
  plan.editJson(join(homeFolder(env, home), 'settings.json'), (settings) => {
    wireHooks(settings, 'user');
    wirePlugin(plan, settings);
    wireUserServer(plan, settings);
  });
}

/** The client's record of trusted folders is only read. Trust in a folder covers those below it, and its work trees. */
export function untrusted({ top, home, env, scope }: Setup): string | undefined {
  if (scope === 'user') return undefined;
  const state = readText(join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'), MAX_STATE_BYTES) ?? '';
  const projects = objectOf(objectOf(parseOrUndefined(state)).projects);
  const covering = [...ancestors(top), mainCheckout(projectAt(top))?.root ?? top];
  const isTrusted = covering.some((dir) => objectOf(projects[toPosix(dir)]).hasTrustDialogAccepted === true);
  return isTrusted
    ? undefined
    : 'Start Claude Code here and trust the folder. Until then it ignores the permissions that init gave.';
}
