import type { Draft, LedgerEvent, ToolCompleted } from '../events/types.js';
import type { Project } from '../platform/project.js';
import type { DecisionProjection, SessionProjection, Summary } from '../store/index.js';
import type { ConfigFile } from './config-file.js';
import type { CallFacts } from './describe.js';
import type { SessionState } from './session.js';
import type { Settings } from './settings/settings.js';
import type { Dialect, Question, Signal, ToolCall, Verdict } from './signal.js';
import type { Workspace } from './workspace/workspace.js';

export type SignalOf<Kind extends Signal['kind']> = Extract<Signal, { kind: Kind }>;

/** Everything that stays the same while a signal is decided. The clock, ids and files come in here. */
export interface World {
  settings: Settings;
  dialect: Dialect;
  workspace: Workspace;
  /** For reading local state. Absent for a transcript. */
  project?: Project;
  /** What a file of `.orchestration` says. It is read on first use. */
  config<T>(file: ConfigFile<T>): T | undefined;
  /** A summary as a session's edge last derived it. */
  summary<State>(summary: Summary<State>): State;
  /** The pseudonym of the person at work, if git knows them. Absent where past events are played back. */
  person?(): string | undefined;
  nowMs: number;
  /** The id of the next event. */
  idFor(draft: Draft): string;
}

export interface Step<S extends Signal = Signal> extends World {
  signal: S;
  /** A projection's state, with the events of earlier middleware already folded in. Not to be changed. */
  stateOf<State>(projection: SessionProjection<State> | DecisionProjection<State>): State;
  /** The state of the engine's own projection. */
  session: SessionState;
  /** The events that this signal has led to so far. */
  events: readonly LedgerEvent[];
  /** What a call other than the signal's own would do. */
  describe(call: ToolCall): CallFacts;
}

/** Fields for a call's `tool.completed` event. */
export type Details = Partial<Pick<ToolCompleted, 'checks' | 'stumble' | 'intent' | 'model' | 'changes'>>;

export interface CallStep<Kind extends 'pre' | 'post'> extends Step<SignalOf<Kind>> {
  facts: CallFacts;
  details: Details;
}

export interface Outcome {
  events?: Draft[];
  details?: Details;
  /** A denial ends the pipeline. */
  block?: Verdict['block'];
  context?: string;
  notice?: string;
  question?: Question;
  request?: Verdict['request'];
  /** Changes local state once the events are stored. No two run at once. */
  effect?: (project: Project) => void;
  /** Goes on once this outcome's events have their ids and are folded in. */
  next?: () => Outcome | undefined;
}

/**
 * The order in which middleware runs. `describe` sees the session as it was, and adds details to the call's event.
 * `record` writes what happened, `judge` may object to it, and `advise` speaks only if nothing was denied.
 */
export const STAGES = ['describe', 'record', 'judge', 'advise'] as const;

/** Middleware decides and changes nothing itself, so it can be run again when another writer got in first. */
export interface Middleware {
  /** Its key in `hook_registry.json`. */
  name: string;
  /** A program or the project added it, so its key is under `custom`. */
  custom?: true;
  stage: (typeof STAGES)[number];
  pre?(step: CallStep<'pre'>): Outcome | undefined;
  post?(step: CallStep<'post'>): Outcome | undefined;
  /** Sessions, turns, subagents and batches. */
  lifecycle?(step: Step): Outcome | undefined;
}
