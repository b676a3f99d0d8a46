import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, objectOf, parseOrUndefined } from '../../platform/json.js';
import type { Environment } from '../host.js';
import { styleFor } from '../install/formatters.js';
import { printJsonFile } from '../install/json-layout.js';
import type { Plan } from '../install/plan.js';
import {
  hookCommand,
  isForPowershell,
  isLocalServer,
  serverCommand,
  unwireServer,
  type Wired,
} from '../install/wiring.js';
import { EVENTS } from './events.js';
import { BORROWED_SETTINGS, HOOK_FILE, homeFolder, TRUST_STEP, userHookFile } from './settings.js';

/** The client shows no `systemMessage`, in which the command says that `orch` is gone, but shows a line of progress. */
const AS_PROGRESS = `exec > >(sed 's/^{"systemMessage"/{"type":"progress","message"/'); `;

function handlerFor(wired: Wired): JsonObject {
  const command = hookCommand('copilot', wired);
  if (wired.scope === 'shared') return { type: 'command', command };
  if (isForPowershell(wired)) return { type: 'command', powershell: command };
  return { type: 'command', bash: wired.event === 'sessionStart' ? AS_PROGRESS + command : command };
}

function wireHooks(plan: Plan, path: string, scope: Wired['scope']): void {
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [handlerFor({ scope, event })]]));
  plan.own(path, printJsonFile({ version: 1, hooks }, { ...styleFor(plan.project, path), eol: '\n' }));
}

/** The client loads Claude Code's plugins, and ours holds the server where `.mcp.json` cannot. */
function hasPlugin(plan: Plan): boolean {
  const paths = BORROWED_SETTINGS.map((file) => join(plan.top, file));
  return paths.some((path) => !plan.obstacleTo(path) && /"orch@orch-\w+":\s*true/.test(plan.read(path) ?? ''));
}

/** Of its two files for servers the client reads the first that exists, so ours must not make the one hide the other. */
function wireServer(plan: Plan): void {
  const [first, second] = [join(plan.project.root, '.mcp.json'), join(plan.project.root, '.github', 'mcp.json')];
  const path = plan.obstacleTo(first) || plan.read(first) !== undefined ? first : second;
  const isUsable = !plan.obstacleTo(path);
  const held = isUsable && objectOf(objectOf(parseOrUndefined(plan.read(path) ?? '')).mcpServers).orch;
  if (isUsable && !plan.isShared(path)) {
    // The first is Claude Code's too. Left out of the plan, its server does not pass for this host's wiring.
    if (path === first && isDeepStrictEqual(held, serverCommand())) return;
    plan.editJson(path, (file) => file.set(['mcpServers', 'orch'], serverCommand()));
    plan.exclude(path);
    return;
  }
  if (isLocalServer(held)) plan.editJson(path, unwireServer);
  if (hasPlugin(plan)) return;
  plan.notes.push(
    `${plan.label(path)} is left alone, so Copilot CLI gets no server: its hooks are slower, and agents select intents and add lessons from the shell. For the server, run: orch init --user --host copilot`,
  );
}

/** The client reads hooks at the top of the work tree, wherever it starts. */
export function install(plan: Plan): void {
  const path = join(plan.top, HOOK_FILE);
  const shared = !plan.canHide(path);
  wireHooks(plan, path, shared ? 'shared' : 'local');
  if (shared)
    plan.notes.push(
      `Git does not ignore ${plan.label(path)}, so its hooks look for "orch" on the PATH, which is slower.`,
    );
  wireServer(plan);
  plan.notes.push(TRUST_STEP);
}

export function installForUser(plan: Plan, env: Environment, home: string): void {
  wireHooks(plan, userHookFile(env, home), 'user');
  plan.editJson(join(homeFolder(env, home), 'mcp-config.json'), (file) =>
    file.set(['mcpServers', 'orch'], serverCommand('user')),
  );
}
