import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { distPath, HOOK_PATH } from '../install/package-files.js';
import type { Plan } from '../install/plan.js';
import { serverCommand } from '../install/wiring.js';
import { type Flavour, pluginFile, type Wiring } from './protocol.js';

function wiringFor(host: Flavour, shared: boolean): Wiring {
  if (shared) return { host, hook: ['orch', 'hook', host], server: ['orch', 'mcp'], shared };
  const { command, args } = serverCommand();
  return { host, hook: [process.execPath, HOOK_PATH, host], server: [command, ...args], shared };
}

/** The plugin is all that is needed: it adds the MCP server itself, so the team's config file stays as it is. */
export function install(plan: Plan, host: Flavour): void {
  const path = join(plan.top, pluginFile(host));
  const shared = plan.isTracked(path);
  const lines = [
    '// Written by "orch init", which replaces any change made here.',
    `const WIRING = ${JSON.stringify(wiringFor(host, shared))};`,
    readFileSync(distPath('opencode-plugin.js'), 'utf8'),
  ];
  plan.own(path, lines.join('\n'));
  if (shared) plan.notes.push(`Git tracks ${plan.label(path)}, so it looks for "orch" on the PATH, which is slower.`);
}
