/** What custom middleware is and is given. The library exports these, so they are promised. */
import type { Action } from '../../engine/signal.js';

/** What a tool call does. Paths are absolute, or relative to the call's `cwd`. */
export type ToolAction = Exclude<Action, { kind: 'ask' }>;

/** The agent that acts. */
export interface Agent {
  /** Your id for the conversation. */
  session: string;
  /** Set for a subagent of that session. */
  agent?: string;
}

export interface Call extends Agent {
  /** Unique in its session, and the same for `pre` and `post`. */
  id: string;
  /** Your name for the tool. */
  tool: string;
  action: ToolAction;
  /** The project's root by default. */
  cwd?: string;
  model?: string;
}

export interface Result {
  status: 'ok' | 'failed' | 'unfinished' | 'rejected';
  /** What the model gets back. Its length is stored, and a command's is read for check outcomes. */
  output?: string;
  exitCode?: number;
  durationMs?: number;
}

/** Runs after the built-in middleware. It must not have side effects: it runs again when another writer got in first. */
export interface Middleware {
  /** Its key under `custom` in `hook_registry.json`. */
  name: string;
  pre?(call: Call): { deny?: string; context?: string } | undefined;
  post?(call: Call, result: Result): { context?: string } | undefined;
}
