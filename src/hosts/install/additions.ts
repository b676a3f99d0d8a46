/** What `init` wires and release 1 did not. Wiring that lacks it is older, not broken. */
import { LATER_TOOLS } from './mcp-tools.js';

const LATER_EVENTS = ['StopFailure'];
const LATER_COMMANDS = ['PowerShell(orch intent select:*)'];

export function isLaterEvent(name: string): boolean {
  return LATER_EVENTS.includes(name);
}

/** Without such a permission the host asks. */
export function isLaterPermission(entry: unknown): boolean {
  if (typeof entry !== 'string') return false;
  return LATER_COMMANDS.includes(entry) || LATER_TOOLS.includes(entry.replace(/^mcp__\w*orch__/, ''));
}
