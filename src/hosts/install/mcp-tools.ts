/** Those that release 1 lacked. */
export const LATER_TOOLS = ['who'];

/** The tools of `orch mcp` that `init` lets a host call unasked. */
export const MCP_TOOLS = ['select_active_intent', 'list_intents', 'record_lesson', ...LATER_TOOLS];
