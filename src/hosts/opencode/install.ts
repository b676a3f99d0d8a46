import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../host.js';
import { styleFor } from '../install/formatters.js';
import { CLI_PATH, distPath, HOOK_PATH } from '../install/package-files.js';
import type { Plan } from '../install/plan.js';
import { type Flavour, pluginFile, type Wiring, wiringOf } from './protocol.js';

function localWiring(host: Flavour, user?: true): Wiring {
  return wiringOf(host, { node: process.execPath, cli: CLI_PATH, hook: HOOK_PATH }, user);
}

const BIOME_SKIPS = ['format', 'lint', 'assist'].map((part) => `// biome-ignore-all ${part}: generated`);
/** In the bundle, only a statement of the top level starts with one of these words in the first column. */
const STATEMENT = /^(?=(?:import|export|var|const|class|function|async) )/gm;
const STATEMENT_END = /;(?=\n(?:\n|\/\/.*\n)*(?:\/\/ prettier-ignore|$))/g;

/** It lies among the project's sources, so it asks their formatter and linter to pass it by. */
function pluginText(wiring: Wiring, semicolons: boolean = true): string {
  const code = `const WIRING = ${JSON.stringify(wiring)};\n${readFileSync(distPath('opencode-plugin.js'), 'utf8')}`;
  return [
    `// Written by "orch init${wiring.user ? ' --user' : ''}", which replaces any change made here.`,
    ...BIOME_SKIPS,
    code.replace(STATEMENT, '// prettier-ignore\n').replace(STATEMENT_END, semicolons ? ';' : ''),
  ].join('\n');
}

/** The plugin is all that is needed: it adds the MCP server itself, so the team's config file stays as it is. */
export function install(plan: Plan, host: Flavour): void {
  const path = join(plan.top, pluginFile(host));
  const shared = !plan.canHide(path);
  plan.own(
    path,
    pluginText(shared ? wiringOf(host, undefined) : localWiring(host), styleFor(plan.project, path).semicolons),
  );
  if (shared) plan.notes.push(`Git does not ignore ${plan.label(path)}, so it looks for "orch" on the PATH.`);
}

export function homeFolder(host: Flavour, env: Environment, home: string): string {
  return join(
    env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME) ? env.XDG_CONFIG_HOME : join(home, '.config'),
    host,
  );
}

export function userPlugin(host: Flavour, env: Environment, home: string): string {
  return join(homeFolder(host, env, home), 'plugins', 'orch.js');
}

export function installForUser(plan: Plan, host: Flavour, env: Environment, home: string): void {
  plan.own(userPlugin(host, env, home), pluginText(localWiring(host, true)));
}
