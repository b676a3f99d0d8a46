/** The events of a session, and with the decisions all that a ledger holds. */
import type { CommitMade } from './commits.js';
import type { Decision } from './decisions.js';
import type { InSession } from './envelope.js';
import type { LinesMarked } from './lines.js';
import type { PersonIdentified } from './person.js';
import type { ShellIdentified } from './shells.js';
import type {
  Answer,
  CallKind,
  CheckRun,
  Count,
  EnvironmentFailure,
  Estimate,
  FileChange,
  Fingerprint,
  Name,
  Path,
  Paths,
  Pattern,
  Text,
  Ulid,
} from './values.js';
import type { ScopeWaived } from './waivers.js';

export type * from './decisions.js';

export interface SessionStarted extends InSession {
  type: 'session.started';
  host: Name;
  /** `joined`: recording began in mid-session. `compact`: the context was summarised. */
  source: 'startup' | 'resume' | 'clear' | 'compact' | 'joined';
  model?: Name;
  /** Read from a transcript afterwards, so it has no content hashes, and no suggestion was shown. */
  imported?: true;
  /** The host asks and starts subagents itself, where otherwise the model is asked to. */
  direct?: true;
}

/** The host's version, for the changes that follow it in the session. */
export interface HostIdentified extends Omit<InSession, 'v'> {
  v: 2;
  type: 'host.identified';
  version: Name;
}

/** The session ended, a person's prompt began a turn, or the agent stopped. */
export interface Boundary extends InSession {
  type: 'session.ended' | 'turn.started' | 'turn.ended';
}

/** The session works on this branch from here on. */
export interface BranchEntered extends Omit<InSession, 'v'> {
  v: 2;
  type: 'branch.entered';
  /** Absent on a detached HEAD. */
  branch?: Name;
}

export interface ToolRequested extends InSession {
  type: 'tool.requested';
  callId: Name;
  tool: Name;
  kind: CallKind;
  inputChars: Count;
  files?: Paths;
  /** A shell command, without heredoc bodies or text that it writes. */
  command?: Text;
  /** Where the command starts, if not at the project's root. */
  dir?: Path;
  /** What a search looks for. */
  query?: Text;
  /**
   * Characters that an edit adds, less those it removes.
   * @asType integer
   */
  growth?: number;
}

export interface ToolCompleted extends InSession {
  type: 'tool.completed';
  callId: Name;
  tool: Name;
  /** `unfinished`: in the background, timed out or interrupted. `rejected`: the host never ran it. */
  status: 'ok' | 'failed' | 'unfinished' | 'rejected';
  resultChars: Count;
  durationMs?: Count;
  /** @asType integer */
  exitCode?: number;
  /** @maxItems 8 */
  checks?: CheckRun[];
  stumble?: EnvironmentFailure;
  /** For a write: the intent that it was made under, and the model that made it. */
  intent?: Name;
  model?: Name;
  /** @maxItems 20 */
  changes?: FileChange[];
}

/** Binds a check's outcome to the files that it ran on. It follows the call's `tool.completed`. */
export interface CheckFingerprinted extends Omit<InSession, 'v'> {
  v: 2;
  type: 'check.fingerprinted';
  callId: Name;
  command: Text;
  dir?: Path;
  outcome: 'passed' | 'failed';
  fingerprint: Fingerprint;
  /** Of the files without what the check itself wrote, if it wrote any. The outcome holds for both. */
  before?: Fingerprint;
}

/** The failing tests of a check that has more of them than its `tool.completed` can name. */
export interface CheckItemised extends Omit<InSession, 'v'> {
  v: 2;
  type: 'check.itemised';
  callId: Name;
  command: Text;
  dir?: Path;
  /**
   * The names after the first five.
   * @maxItems 45
   */
  failing: Text[];
}

/** Middleware objected to a call. */
export interface ToolRefused extends InSession {
  type: 'tool.refused';
  callId: Name;
  tool: Name;
  reason: 'no-intent' | 'out-of-scope' | 'stale' | 'protected' | 'delegated' | 'custom';
  /** `ask` left it to the person, and `warn` let the call go on. */
  action: 'deny' | 'ask' | 'warn';
  files?: Paths;
  intent?: Name;
  /** For a stale write: who changed the file, when that was an agent. */
  otherSession?: Name;
  otherIntent?: Name;
}

/** Holds for the session, or only for `agent` when a subagent chose. */
export interface IntentSelected extends InSession {
  type: 'intent.selected';
  intent: Name;
}

/** Files changed outside the scope. A `call` is known to have done it; a `scan` cannot say who did. */
export interface ScopeExceeded extends InSession {
  type: 'scope.exceeded';
  source: 'call' | 'scan';
  files: Paths;
  intent?: Name;
}

/** A rule matched a call, or with no `callId` the end of a turn. */
export interface RuleFired extends Omit<InSession, 'v'> {
  v: 2;
  type: 'rule.fired';
  rule: Name;
  callId?: Name;
  /** What came of it. Where the host cannot ask, `ask` becomes `deny`. */
  action: 'deny' | 'ask' | 'warn';
  files?: Paths;
}

export interface SubagentStarted extends InSession {
  type: 'subagent.started';
  agent: Name;
  agentType?: Name;
}

export interface SubagentFinished extends InSession {
  type: 'subagent.finished';
  agent: Name;
  /** The length of its report. */
  resultChars: Count;
}

export interface SuggestionMade extends InSession {
  type: 'suggestion.made';
  callId: Name;
  pattern: Pattern;
  /**
   * @minimum 0
   * @maximum 1
   */
  confidence: number;
  /** `ask` the person, `advise` the model, or `delegate` under a stored Always. */
  action: 'ask' | 'advise' | 'delegate';
  files: Paths;
  goal: Text;
  /** What was seen. */
  description: Text;
  /** The rule that made it worth saying. */
  why: Text;
  estimate: Estimate;
  /** @maxItems 5 */
  queries?: Text[];
  /** The failing check. */
  check?: CheckRun;
  intent?: Name;
}

interface AboutSuggestion extends InSession {
  /** The id of the `suggestion.made` event. */
  suggestion: Ulid;
  pattern: Pattern;
}

export interface SuggestionAnswered extends AboutSuggestion {
  type: 'suggestion.answered';
  answer: Answer;
  outcome: 'accepted' | 'rejected';
}

/** The person asked why, the model has been handed the subagent call, or nothing came of the suggestion. */
export interface SuggestionProgressed extends AboutSuggestion {
  type: 'suggestion.explained' | 'delegation.requested' | 'suggestion.ignored';
}

export interface DelegationStarted extends AboutSuggestion {
  type: 'delegation.started';
  subagent?: Name;
}

export interface DelegationFinished extends AboutSuggestion {
  type: 'delegation.finished';
  /** `lost`: the subagent stopped without a word. */
  outcome: 'finished' | 'failed' | 'lost';
}

/** An agent was told the working variant of a command, or a lesson about a path that it touched. */
export interface LessonRecalled extends InSession {
  type: 'lesson.recalled';
  lesson: Name;
}

export type SessionEvent =
  | SessionStarted
  | Boundary
  | BranchEntered
  | HostIdentified
  | ShellIdentified
  | ToolRequested
  | ToolCompleted
  | LinesMarked
  | CheckFingerprinted
  | CheckItemised
  | CommitMade
  | ToolRefused
  | IntentSelected
  | ScopeExceeded
  | ScopeWaived
  | RuleFired
  | LessonRecalled
  | SubagentStarted
  | SubagentFinished
  | PersonIdentified
  | SuggestionMade
  | SuggestionAnswered
  | SuggestionProgressed
  | DelegationStarted
  | DelegationFinished;

/** One line of the ledger. */
export type LedgerEvent = SessionEvent | Decision;

type Bare<E> = E extends unknown ? Omit<E, 'v' | 'id' | 'at' | 'session' | 'seq'> : never;

/** An event before it is given its id, time and place. */
export type Draft = Bare<LedgerEvent>;

export function isDecision(event: LedgerEvent): event is Decision {
  return !('seq' in event);
}
