import type { LedgerEvent } from '../../events/types.js';
import type { Answer, Estimate, Pattern } from '../../events/values.js';
import type { Agent, Call, Middleware, Result } from '../../features/custom/types.js';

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
  /** When set, do not run the tool, and give the model this as its result. At a turn's end, send the model back with it. */
  denied?: string;
  /** Text for the model. */
  context: string[];
  /** Text for the person. */
  notices: string[];
  suggestion?: Suggestion;
}

export interface Replayed {
  events: number;
  digest: string;
  /** Those that hold for this process's git identity: its own, or else the project's. */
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
  /**
   * Marks where a person's prompt begins a turn, and where the agent stops. At a start, `prompt` is read for a standing
   * instruction, and never stored.
   */
  turn(session: string, edge: 'start' | 'end', prompt?: string): Reply;
  /** For the system prompt: the open intents and the lessons. Empty when there is nothing to say. */
  promptSection(agent?: Agent): string;
  use(middleware: Middleware): Orch;
  /** Answers a suggestion, the latest open one by default, as this process's git identity. Throws if there is none. */
  respond(answer: Answer, id?: string): Suggestion;
  /** Every event once, oldest first. */
  events(): Iterable<LedgerEvent>;
  /** Rebuilds state and the lessons from the ledger, as `orch replay` does. */
  replay(): Replayed;
}
