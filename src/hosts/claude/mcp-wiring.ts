import { join } from 'node:path';
import type { JsonEdit } from '../../install/json-edit.js';
import { CLI_PATH } from '../../install/package-files.js';
import type { Plan } from '../../install/plan.js';

const TOOLS = ['select_active_intent', 'list_intents', 'record_lesson'];
const MARKETPLACE = 'orch-local';

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** A plugin kept beside the project's local state, which the client loads from any subdirectory. */
function asPlugin(plan: Plan, settings: JsonEdit, server: object): string {
  const dir = join(plan.project.common, 'claude');
  const plugins = [{ name: 'orch', source: './orch' }];
  plan.write(
    join(dir, '.claude-plugin', 'marketplace.json'),
    json({ name: MARKETPLACE, owner: { name: 'orch' }, plugins }),
  );
  plan.write(join(dir, 'orch', '.claude-plugin', 'plugin.json'), json({ name: 'orch' }));
  plan.write(join(dir, 'orch', '.mcp.json'), json({ mcpServers: { orch: server } }));
  settings.set(['extraKnownMarketplaces', MARKETPLACE], { source: { source: 'directory', path: dir } });
  settings.set(['enabledPlugins', `orch@${MARKETPLACE}`], true);
  return 'plugin_orch_orch';
}

/**
 * The server's command holds this machine's paths, so it goes into `.mcp.json` only while git leaves that file alone.
 * A team's own `.mcp.json` stays as it is, and teammates without `orch` see no failing server.
 */
export function wireServer(plan: Plan, settings: JsonEdit): void {
  const path = join(plan.project.root, '.mcp.json');
  const server = { command: process.execPath, args: [CLI_PATH, 'mcp'] };
  let name = 'orch';
  if (plan.isShared(path)) name = asPlugin(plan, settings, server);
  else {
    plan.editJson(path, (file) => file.set(['mcpServers', name], server));
    plan.exclude(path);
    settings.include(['enabledMcpjsonServers'], name);
  }
  for (const tool of TOOLS) settings.include(['permissions', 'allow'], `mcp__${name}__${tool}`);
}
