import type { Action } from '../../engine/signal.js';
import type { LedgerEvent } from '../../events/types.js';
import type { Answer, Estimate, Pattern } from '../../events/values.js';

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

export interface Suggestion {
  id: string;
  pattern: Pattern;
  confidence: number;
  goal: string;
  estimate: Estimate;
  /** `delegate` when a stored Always has already accepted it. */
  action: 'advise' | 'delegate';
  /** For the subagent. `explore` only reads. */
  task: { role: 'explore' | 'work'; description: string; prompt: string };
}

export interface Reply {
  /** When set, do not run the tool, and give the model this as its result. */
  denied?: string;
  /** Text for the model. */
  context: string[];
  /** Text for the person. */
  notices: string[];
  suggestion?: Suggestion;
}

/** Runs after the built-in middleware. It must not have side effects: it runs again when another writer got in first. */
export interface Middleware {
  /** Its key under `custom` in `hook_registry.json`. */
  name: string;
  pre?(call: Call): { deny?: string; context?: string } | undefined;
  post?(call: Call, result: Result): { context?: string } | undefined;
}

export interface Replayed {
  events: number;
  digest: string;
  preferences: Partial<Record<Pattern, 'always' | 'never'>>;
  problems: { severity: 'finding' | 'warning'; file: string; line?: number; message: string }[];
}

export interface Options {
  /** Your program's name in the ledger. */
  host?: string;
  /** The tool that your model starts a subagent with. Suggestions show a call to it. */
  subagentTool?: string;
}

/** `pre`, `post`, `promptSection` and `turn` never throw: on a fault the call goes on, and a notice says so. */
export interface Orch {
  /** The folder that holds `.orchestration`. */
  readonly root: string;
  pre(call: Call): Reply;
  /** Without a `result`, the call counts as having gone well, with no output. */
  post(call: Call, result?: Result): Reply;
  /** Marks where a person's prompt begins a turn, and where the agent stops. */
  turn(session: string, edge: 'start' | 'end'): Reply;
  /** For the system prompt: the open intents and the lessons. Empty when there is nothing to say. */
  promptSection(agent?: Agent): string;
  use(middleware: Middleware): Orch;
  /** Answers a suggestion, the latest open one by default. Throws if there is none. */
  respond(answer: Answer, id?: string): Suggestion;
  /** Every event once, oldest first. */
  events(): Iterable<LedgerEvent>;
  /** Rebuilds state and the lessons from the ledger, as `orch replay` does. */
  replay(): Replayed;
}
