/** The plugin that holds the mod and, where `.mcp.json` is the team's, the MCP server. */

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileKey } from '../../platform/fnv.js';
import { objectOf, stringOf } from '../../platform/json.js';
import type { JsonEdit } from '../install/json-edit.js';
import { MCP_TOOLS } from '../install/mcp-tools.js';
import { CLI_PATH, distPath, HOOK_PATH } from '../install/package-files.js';
import type { Plan } from '../install/plan.js';
import { mentionsOrch, serverCommand, unwireServer } from '../install/wiring.js';

/** The client's name for the server of the plugin. */
const PLUGIN_SERVER = 'plugin_orch_orch';

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Beside the project's local state, and offered as a marketplace: only so does it load from any subdirectory. */
const marketplaceDir = (plan: Plan): string => join(plan.project.common, 'claude');
/** The client keeps one list of marketplaces for all of a person's projects, by name. */
const nameOf = (dir: string): string => `orch-${fileKey(dir)}`;
const pluginPath = (plan: Plan, ...parts: string[]): string => join(marketplaceDir(plan), 'orch', ...parts);

/** Takes our plugins out of the settings, where they are named by this machine's paths, unless one `stays`. */
function unwirePlugins(settings: JsonEdit, stays?: (dir: string) => boolean): void {
  for (const [name, entry] of Object.entries(objectOf(settings.get(['extraKnownMarketplaces'])))) {
    const dir = stringOf(objectOf(objectOf(entry).source).path);
    if (!dir || name !== nameOf(dir) || stays?.(dir)) continue;
    settings.set(['extraKnownMarketplaces', name], undefined);
    settings.set(['enabledPlugins', `orch@${name}`], undefined);
  }
}

export function wirePlugin(plan: Plan, settings: JsonEdit): void {
  const dir = marketplaceDir(plan);
  const name = nameOf(dir);
  const description = 'Asks about delegation and lessons, and starts the subagent';
  const plugins = [{ name: 'orch', source: './orch' }];
  const command = `const ORCH_COMMAND = ${JSON.stringify([process.execPath, HOOK_PATH, 'claude'])};\nconst ORCH_CLI = ${JSON.stringify([process.execPath, CLI_PATH])};\n`;
  plan.write(join(dir, '.claude-plugin', 'marketplace.json'), json({ name, owner: { name: 'orch' }, plugins }));
  plan.write(pluginPath(plan, '.claude-plugin', 'plugin.json'), json({ name: 'orch', description }));
  plan.write(pluginPath(plan, 'hooks', 'hooks.json'), json({ modules: ['./register.js'] }));
  plan.write(pluginPath(plan, 'hooks', 'register.js'), command + readFileSync(distPath('claude-mod.js'), 'utf8'));
  settings.set(['extraKnownMarketplaces', name], { source: { source: 'directory', path: dir } });
  settings.set(['enabledPlugins', `orch@${name}`], settings.get(['enabledPlugins', `orch@${name}`]) ?? true);
  // A repository that was moved or copied brings along settings that name the plugin in its old place.
  unwirePlugins(settings, (other) => dirname(dirname(other)) === dirname(plan.project.common));
}

const serversPath = (plan: Plan): string => join(plan.project.root, '.mcp.json');

function unwireSharedServer(plan: Plan): void {
  const path = serversPath(plan);
  if (!plan.obstacleTo(path) && mentionsOrch(plan.read(path) ?? '') && plan.isShared(path))
    plan.editJson(path, unwireServer);
}

/** For settings that have become the team's: takes out all that names this machine's paths. */
export function unwireLocalParts(plan: Plan, settings: JsonEdit): void {
  unwirePlugins(settings);
  unwireSharedServer(plan);
}

function allowTools(settings: JsonEdit, server: string): void {
  for (const tool of MCP_TOOLS) settings.include(['permissions', 'allow'], `mcp__${server}__${tool}`);
}

/**
 * The server's command holds this machine's paths, so it goes into `.mcp.json` only while git leaves that file alone.
 * A team's own `.mcp.json` stays as it is, and teammates without `orch` see no failing server.
 */
export function wireServer(plan: Plan, settings: JsonEdit): void {
  const path = serversPath(plan);
  const inPlugin = plan.obstacleTo(path) !== undefined || plan.isShared(path);
  if (inPlugin) {
    plan.write(pluginPath(plan, '.mcp.json'), json({ mcpServers: { orch: serverCommand() } }));
    unwireSharedServer(plan);
  } else {
    plan.editJson(path, (file) => file.set(['mcpServers', 'orch'], serverCommand()));
    plan.exclude(path);
    settings.include(['enabledMcpjsonServers'], 'orch');
  }
  allowTools(settings, inPlugin ? PLUGIN_SERVER : 'orch');
}

export function wireUserServer(plan: Plan, settings: JsonEdit): void {
  plan.write(pluginPath(plan, '.mcp.json'), json({ mcpServers: { orch: serverCommand('user') } }));
  allowTools(settings, PLUGIN_SERVER);
}
