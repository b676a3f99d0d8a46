/** The tools of `orch mcp` that `init` lets a host call unasked. */
const LATER_TOOLS = ['who'];

export const MCP_TOOLS = ['select_active_intent', 'list_intents', 'record_lesson', ...LATER_TOOLS];

/** Whether a setting permits a tool that release 1 lacked. Wiring works without it, since the host then asks. */
export function permitsLaterTool(entry: unknown): boolean {
  return typeof entry === 'string' && LATER_TOOLS.includes(entry.replace(/^mcp__\w*orch__/, ''));
}
