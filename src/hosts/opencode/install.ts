import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../host.js';
import { CLI_PATH, distPath, HOOK_PATH } from '../install/package-files.js';
import type { Plan } from '../install/plan.js';
import { type Flavour, pluginFile, type Wiring, wiringOf } from './protocol.js';

function localWiring(host: Flavour, user?: true): Wiring {
  return wiringOf(host, { node: process.execPath, cli: CLI_PATH, hook: HOOK_PATH }, user);
}

function pluginText(wiring: Wiring): string {
  return [
    `// Written by "orch init${wiring.user ? ' --user' : ''}", which replaces any change made here.`,
    `const WIRING = ${JSON.stringify(wiring)};`,
    readFileSync(distPath('opencode-plugin.js'), 'utf8'),
  ].join('\n');
}

/** The plugin is all that is needed: it adds the MCP server itself, so the team's config file stays as it is. */
export function install(plan: Plan, host: Flavour): void {
  const path = join(plan.top, pluginFile(host));
  const shared = plan.isTracked(path);
  plan.own(path, pluginText(shared ? wiringOf(host, undefined) : localWiring(host)));
  if (shared) plan.notes.push(`Git tracks ${plan.label(path)}, so it looks for "orch" on the PATH.`);
}

export function homeFolder(host: Flavour, env: Environment, home: string): string {
  return join(
    env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME) ? env.XDG_CONFIG_HOME : join(home, '.config'),
    host,
  );
}

export function installForUser(plan: Plan, host: Flavour, env: Environment, home: string): void {
  plan.own(join(homeFolder(host, env, home), 'plugins', 'orch.js'), pluginText(localWiring(host, true)));
}
