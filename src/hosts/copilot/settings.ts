/** Where the client keeps its settings, and what in them keeps hooks from running. They are only read. */
import { isAbsolute, join, resolve } from 'node:path';
import { type JsonObject, stringsOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import { projectAt } from '../../platform/project.js';
import { realPath } from '../../platform/real-path.js';
import { ancestors } from '../../platform/repository.js';
import { mainCheckout } from '../../platform/work-trees.js';
import type { Environment, HookSwitch, Setup } from '../host.js';
import { toolFile } from '../install/tool-file.js';

/** From the top of the work tree. */
export const HOOK_FILE = '.github/hooks/orch.json';
/** Claude Code's, which the client reads as its own. */
export const BORROWED_SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];
/** A repository's settings. A later file overrides an earlier one. */
export const SETTINGS = [...BORROWED_SETTINGS, '.github/copilot/settings.json', '.github/copilot/settings.local.json'];

export const TRUST_STEP =
  'Copilot CLI runs the hooks only in a folder that you trust: start it here and have it remember the folder. Until then "copilot -p" needs --trust-folder.';

export function homeFolder(env: Environment, home: string): string {
  return resolve(env.COPILOT_HOME || join(home, '.copilot'));
}

export const userHookFile = (env: Environment, home: string): string =>
  join(homeFolder(env, home), 'hooks', 'orch.json');

function settingsIn(path: string): JsonObject {
  try {
    return parseJsonObject(toolFile(path) ?? '', path);
  } catch {
    // A broken file is the client's to complain about.
    return {};
  }
}

/** Trust in a folder covers those below it, and its work trees. */
function isTrusted({ top, home, env }: Setup): boolean {
  if (env.COPILOT_ALLOW_ALL === 'true') return true;
  const { trustedFolders } = settingsIn(join(homeFolder(env, home), 'config.json'));
  const trusted = stringsOf(trustedFolders).flatMap((dir) => (isAbsolute(dir) ? realPath(dir) : []));
  const trees = stringsOf(top, mainCheckout(projectAt(top))?.root);
  return trees.some((tree) => [...ancestors(realPath(tree))].some((dir) => trusted.includes(dir)));
}

/** The user's hooks run in any folder. */
export function untrusted(setup: Setup): string | undefined {
  return setup.scope === 'user' || isTrusted(setup) ? undefined : TRUST_STEP;
}

/**
 * The setting holds in our own file, and in a repository's settings, where it stops the user's hooks too once the
 * folder is trusted. In the user's settings it is documented, but the client runs the hooks all the same.
 */
export function hooksOff(setup: Setup): HookSwitch | undefined {
  const { top, home, env, scope } = setup;
  const flagIn = (path: string): unknown => settingsIn(path).disableAllHooks;
  const applying = scope === 'project' || isTrusted(setup) ? SETTINGS.map((file) => join(top, file)) : [];
  const deciding = applying.findLast((path) => typeof flagIn(path) === 'boolean');
  const own = scope === 'user' ? userHookFile(env, home) : join(top, HOOK_FILE);
  const file = stringsOf(deciding, own).find((path) => flagIn(path) === true);
  return file ? { setting: '"disableAllHooks": true', file } : undefined;
}
