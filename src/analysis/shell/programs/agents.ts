/** Coding agents and their helpers as programs on a command line, whether or not `orch` is wired into them. */

/** Their arguments are prompts, which are never stored. */
export const AGENT_PROGRAMS = 'claude claude-code codex gemini opencode aider llm ollama cursor-agent copilot kilo';

/** They apply a patch that is given as an argument or on standard input. */
export const PATCH_PROGRAMS = 'apply_patch applypatch';
