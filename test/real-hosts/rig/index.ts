export { type ClaudeOptions, installClaude } from './claude/host.js';
export { type ClaudeTerminal, openClaude } from './claude/open.js';
export { type ClaudeRun, runClaude } from './claude/run.js';
export { copyCall } from './copy-call.js';
export type { Lane, Lanes } from './lanes.js';
export { Outage } from './model-server.js';
export { obeying } from './obey.js';
export type { ModelRequest, Reply, Script, ToolCall, ToolResult, Turn } from './script.js';
