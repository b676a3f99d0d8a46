import { join } from 'node:path';
import type { JsonObject } from '../../platform/json.js';
import type { Environment } from '../host.js';
import type { Plan } from '../install/plan.js';
import { hookCommand, serverCommand, unwireServer, type Wired, wireHook } from '../install/wiring.js';
import { HANDLER_ENV } from './environment.js';
import { homeFolder } from './settings.js';
import { HOOK_NAME, TRUST_STEP } from './trust.js';

const EVENTS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionEnd'];

function handlerFor(wired: Wired): JsonObject {
  return { name: HOOK_NAME, type: 'command', command: hookCommand('gemini', wired), env: HANDLER_ENV };
}

/** The client has one settings file for a project, and reads it only in the folder where it starts. */
export function install(plan: Plan): void {
  const path = join(plan.project.root, '.gemini', 'settings.json');
  const shared = plan.isShared(path);
  plan.editJson(path, (settings) => {
    for (const event of EVENTS) wireHook(settings, event, handlerFor({ scope: shared ? 'shared' : 'local', event }));
    // `trust` spares the person a prompt for each handshake. A teammate without orch would see the server fail.
    if (shared) unwireServer(settings);
    else settings.set(['mcpServers', 'orch'], { ...serverCommand(), trust: true });
  });
  if (shared)
    plan.notes.push(
      `${plan.label(path)} is shared through git, so its hooks look for "orch" on the PATH, which is slower, and agents select intents and add lessons from the shell. For the tools, run: gemini mcp add --scope user orch orch mcp`,
    );
  else plan.exclude(path);
  plan.notes.push(TRUST_STEP);
}

export function installForUser(plan: Plan, env: Environment, home: string): void {
  plan.editJson(join(homeFolder(env, home), 'settings.json'), (settings) => {
    for (const event of EVENTS) wireHook(settings, event, handlerFor({ scope: 'user', event }));
    settings.set(['mcpServers', 'orch'], { ...serverCommand('user'), trust: true });
  });
}
