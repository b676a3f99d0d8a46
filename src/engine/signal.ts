import type { FileEdit, Replacement } from '../analysis/patch.js';
import type { SessionStarted, ToolCompleted } from '../events/types.js';

export type { FileEdit, Replacement };

/** Models ignore text that reads like an injection, so everything says calmly where it comes from. */
export const SENDER = 'orch (a hook that this project set up)';
/** Marks a question as one that `orch` put. */
export const QUESTION_HEADER = 'orch';

/** A tool call in one host's syntax. */
export interface HostCall {
  tool: string;
  input: Record<string, unknown>;
}

export interface Question {
  text: string;
  options: { label: string; description: string }[];
}

/** A subagent's job, in no host's syntax. */
export interface Task {
  /** `explore` only reads; `work` may change files. */
  role: 'explore' | 'work';
  description: string;
  prompt: string;
}

/** What the main agent is told of a subagent that it did not start. `reported` leads a report that came at once. */
export interface HandoverTexts {
  started: string;
  reported: string;
  failed: string;
}

/**
 * What a tool call does, in no host's words. Paths are absolute, or relative to the signal's `cwd`, or with `fromRoot`
 * to the project's root.
 */
export type Action = { fromRoot?: true } & (
  | { kind: 'read'; paths: string[] }
  | { kind: 'search'; paths: string[]; query?: string }
  | { kind: 'write'; edits: FileEdit[] }
  /** Without a `syntax`, the line is for a POSIX shell. */
  | { kind: 'shell'; command: string; dir?: string; syntax?: 'powershell' }
  | { kind: 'delegate'; prompt: string }
  /** The question that `orch` had the model put to the person. */
  | { kind: 'ask' }
  | { kind: 'select-intent'; intent: string }
  | { kind: 'other' }
);

export interface ToolCall {
  id: string;
  /** The host's name for the tool. */
  tool: string;
  action: Action;
  /** The size of its arguments. */
  inputChars: number;
}

export interface ToolResult {
  status: ToolCompleted['status'];
  /** The size of what the model gets back. */
  chars: number;
  durationMs?: number;
  /** A shell command's output. It is read for check outcomes and never stored. */
  output?: string;
  /** Absent when the host does not say. */
  exitCode?: number;
  /** Files that a command changed, where the host says. */
  changedFiles?: string[];
  /** The person's reply to an `ask`. */
  answer?: string;
  /** The subagent that a `delegate` started. While it still runs, the status is `unfinished`. */
  subagent?: string;
}

/** What answers a hook: a process that stays, or Node started for the one hook. */
export type Route = 'server' | 'node';

export interface Origin {
  session: string;
  /** The subagent that acted. Absent for the main agent. */
  agent?: string;
  cwd: string;
  model?: string;
  /** What was checked out, where a transcript says. */
  branch?: string;
  /** Whether a person is there to answer. */
  attended: boolean;
  /** `ORCH_INTENT`: selected for a session that has not chosen. */
  presetIntent?: string;
  /** Absent where a program calls the engine in its own process. */
  route?: Route;
  /** A server took this signal and gave no answer, so it may be on record already. */
  retried?: boolean;
  /** Whether its sender has stopped waiting, and has had another process handle it. */
  isWithdrawn?(): boolean;
}

/** What a host that asks and delegates by itself says of a suggestion. `requests` are the person's latest prompts. */
export type DelegationNews =
  | { kind: 'offered'; requests: string[] }
  /** Empty when the dialog was dismissed. */
  | { kind: 'answered'; text: string; requests: string[] }
  /** `held` is the pending call, if the subagent took its place. Only release 1's mod holds one. */
  | { kind: 'started'; held?: { id: string; tool: string } }
  | { kind: 'unstarted' }
  /** The person ended the turn before the subagent was due to start. */
  | { kind: 'interrupted' }
  /** The person ended the turn while the host waited for the subagent, which ends that too. */
  | { kind: 'stopped' };

/** What such a host is asked to do next: put the question, or start the subagent. */
export type DelegationRequest =
  { kind: 'ask'; question: Question } | { kind: 'start'; task: Task; texts: HandoverTexts };

export type HostEvent =
  /** `direct`: the host will ask and delegate by itself. */
  | { kind: 'session-start'; source: SessionStarted['source']; direct?: boolean }
  | { kind: 'delegation-news'; suggestion: string; news: DelegationNews }
  | { kind: 'session-end' }
  /** A person's prompt, which is never stored. Text that the host sends by itself starts no turn. */
  | { kind: 'turn-start'; prompt?: string }
  /**
   * `running` lists the subagents still at work, where the host says. A turn is `cutShort` by the person or by an
   * error, and its agent cannot be sent back.
   */
  | { kind: 'turn-end'; running?: string[]; cutShort?: boolean }
  | { kind: 'subagent-start'; agentType?: string }
  | { kind: 'subagent-stop'; resultChars: number }
  /** Told to the main agent: the subagent failed or was killed. */
  | { kind: 'subagent-failed'; subagent: string }
  | { kind: 'pre'; call: ToolCall }
  | { kind: 'post'; call: ToolCall; result: ToolResult }
  /** All calls of one model reply have ended, those that the host refused included. */
  | { kind: 'batch'; calls: { call: ToolCall; resultChars: number }[] };

/** What a host's adapter makes of a payload. */
export type Signal = Origin & HostEvent;

/** What the engine wants the host to do. Empty lets the call go on in silence. */
export interface Verdict {
  /** `ask` leaves the call to the person. At the end of a turn, a denial sends the agent back to work. */
  block?: { kind: 'deny' | 'ask'; reason: string };
  /** For the model. */
  context: string[];
  /** For the person. */
  notices: string[];
  /** Takes the place of the model's own wording in an `ask` call. */
  question?: Question;
  request?: DelegationRequest;
}

/** What the engine needs to know of a host. */
export interface Dialect {
  name: string;
  subagentCall(task: Task): HostCall;
  /** Absent when the model has no way to put a question and wait. */
  askCall?(question: Question): HostCall;
  /** Whether text for the model can be given before a tool runs. If not, it follows the result. */
  contextBeforeTool: boolean;
  /** The host shows a denial's reason to the person, and gives the model the context that comes with it. */
  showsDenials?: true;
  /** Whether the host sends `batch` signals. */
  reportsBatches: boolean;
  /** Whether a hook can leave a call to the person. If not, such a call is denied. */
  canAskApproval: boolean;
  /** The host never says that a session has ended, and its process goes on to others. */
  endsSilently?: true;
  /** The ends of the paths, in lower case, whose change could switch the hooks off. */
  wiringFiles: string[];
}
