import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readText } from '../../platform/files.js';
import type { JsonObject } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import { realPath } from '../../platform/real-path.js';
import type { Environment, Setup } from '../host.js';
import type { Plan } from '../install/plan.js';
import { hookCommand, serverCommand, unwireServer, type Wired, wireHook } from '../install/wiring.js';

const EVENTS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionEnd'];
const MAX_TRUST_BYTES = 1024 * 1024;
const TRUST_STEP =
  'Gemini CLI runs the hooks only in a folder that you trust: start it here and choose "Trust folder", or use /permissions. With --skip-trust they do not load.';

function handlerFor(wired: Wired): JsonObject {
  return { name: 'orch', type: 'command', command: hookCommand('gemini', wired) };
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

/** The variable stands for the home, not for the folder in it. */
export function homeFolder(env: Environment, home: string): string {
  return resolve(env.GEMINI_CLI_HOME || home, '.gemini');
}

export function installForUser(plan: Plan, env: Environment, home: string): void {
  plan.editJson(join(homeFolder(env, home), 'settings.json'), (settings) => {
    for (const event of EVENTS) wireHook(settings, event, handlerFor({ scope: 'user', event }));
    settings.set(['mcpServers', 'orch'], { ...serverCommand('user'), trust: true });
  });
}

function trustRules(home: string): JsonObject {
  const path = join(homeFolder(process.env, home), 'trustedFolders.json');
  try {
    return parseJsonObject(readText(path, MAX_TRUST_BYTES) ?? '', path);
  } catch {
    // The client trusts nothing on the word of a broken file either.
    return {};
  }
}

/** As in the client, the longest rule that covers the folder decides. */
export function untrusted({ top, home }: Setup): string | undefined {
  const covering = Object.entries(trustRules(home)).filter(([path, level]) => {
    const inside = relative(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), realPath(top));
    return inside.split(sep)[0] !== '..' && !isAbsolute(inside);
  });
  const level = covering.sort(([a], [b]) => b.length - a.length)[0]?.[1];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT' ? undefined : TRUST_STEP;
}
