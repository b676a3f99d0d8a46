import type { Draft, LedgerEvent, ToolCompleted } from '../events/types.js';
import type { Decisions } from '../features/delegation/preferences.js';
import type { Question } from '../features/delegation/response-formatter.js';
import type { Intents } from '../features/intents/intent.js';
import type { Advice } from './advice.js';
import type { CallFacts } from './describe.js';
import type { SessionState } from './session.js';
import type { Settings } from './settings/settings.js';
import type { Dialect, Signal, Verdict } from './signal.js';
import type { Workspace } from './workspace/workspace.js';

export type SignalOf<Kind extends Signal['kind']> = Extract<Signal, { kind: Kind }>;

/** Everything that stays the same while a signal is decided. The clock, ids and files come in here. */
export interface World {
  settings: Settings;
  dialect: Dialect;
  workspace: Workspace;
  /** Read on first use: a lookup never needs them. */
  intents(): Intents;
  advice(): Advice;
  nowMs: number;
  /** The id of the next event. */
  idFor(draft: Draft): string;
}

export interface Step<S extends Signal = Signal> extends World {
  signal: S;
  /** The session, with the events of earlier middleware already folded in. Not to be changed. */
  state: SessionState;
  decisions: Decisions;
  /** The events that this signal has led to so far. */
  events: readonly LedgerEvent[];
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
  /** Runs under the lock once the events are stored. */
  effect?: () => void;
  /** Goes on once this outcome's events have their ids and are folded in. */
  next?: () => Outcome | undefined;
}

/** Middleware decides and changes nothing itself, so it can be run again when another writer got in first. */
export interface Middleware {
  /** Its key in `hook_registry.json`. */
  name: keyof Settings['middleware'] | { custom: string };
  pre?(step: CallStep<'pre'>): Outcome | undefined;
  post?(step: CallStep<'post'>): Outcome | undefined;
  /** Sessions, turns, subagents and batches. */
  lifecycle?(step: Step): Outcome | undefined;
}
