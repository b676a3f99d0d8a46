import type { Command } from 'commander';
import type { CallKind } from '../events/values.js';
import type { Project } from '../platform/project.js';
import type { Projections, Store } from '../store/index.js';
import type { ConfigFile } from './config-file.js';
import type { CallFacts } from './describe.js';
import type { Engine } from './engine.js';
import type { Middleware } from './middleware.js';
import type { Settings } from './settings/settings.js';
import type { Dialect, Signal } from './signal.js';

/** All that a feature adds to `orch`. Every part is optional. */
export interface Feature {
  /** Its projections over sessions. Those over decisions, and summaries, need no listing. */
  projections?: Projections;
  middleware?: readonly Middleware[];
  /** Middleware that the project's settings bring, for one signal. It runs after every feature's `middleware`. */
  middlewareFor?(context: Context, signal: Signal): Middleware[];
  /** A more exact kind for a call, where the feature knows one. */
  kindOf?(facts: CallFacts, settings: Settings): CallKind | undefined;
  /** Brings what the feature derives from the ledger up to date. Runs at a session's edges, never for a tool call. */
  refresh?(context: Context, by: Author): void;
  /** What an agent should know before it works. */
  brief?(context: Context, listener: Listener): string[];
  /** Where a session's own work stands, after a compaction or a resume. It comes first, since hosts cut long text. */
  recap?(context: Context, session: string): string[];
  /** What the person should know when a session starts or they prompt. Unless `attended`, nobody may read it. */
  notices?(context: Context, attended: boolean): string[];
}

/** Who wants generated files written. A `hook` leaves tracked files alone, and `nobody` writes none. */
export type Author = 'person' | 'hook' | 'nobody';

/** A project, for work outside the pipeline. */
export interface Context {
  project: Project;
  store: Store;
  settings: Settings;
  /** What a file of `.orchestration` says. While it is broken, what it last said. */
  config<T>(file: ConfigFile<T>): T | undefined;
}

export interface Listener {
  /**
   * A `prompt` is a system prompt that a program builds, and a `selection` follows the choice of an intent. A `late`
   * briefing follows a start at which the ledger had not been read yet.
   */
  occasion: 'session-start' | 'subagent-start' | 'prompt' | 'selection' | 'late';
  session?: string;
  agent?: string;
  presetIntent?: string;
  /** The id of what a `selection` chose. */
  intent?: string;
}

/** The headings of `orch --help`, in its order. */
export const JOBS = {
  daily: 'Every day:',
  review: 'Look back:',
  setup: 'Set up:',
  ledger: 'Look after the ledger:',
  hosts: 'Run by hosts:',
} as const;

/** A command of `orch`. */
export interface Subcommand {
  job: keyof typeof JOBS;
  /** Shown under its `--help`. */
  examples: readonly string[];
  register(program: Command, cli: Cli): void;
}

export interface PastCall {
  at: string;
  session: string;
  callId: string;
  facts: CallFacts;
}

/** What a person typed, unmasked. */
export interface PastPrompt {
  atMs: number;
  text: string;
}

export interface PromptsRead {
  prompts: number;
  /** Rows that were left out. */
  unreadable: number;
}

/** What the command line gives a command. */
export interface Cli {
  /** The engine of the project that holds the working directory. Throws if there is none. */
  open(): Engine;
  /** That of the default host for a name that is not known. */
  dialectFor(host: string | undefined): Dialect;
  /** Whether a host has marked this shell as its agent's. */
  isAgentShell(): boolean;
  /** Where people write instructions for any host. One that ends in a slash is a folder of them. */
  instructionFiles: readonly string[];
  /** Visits each tool call, once, in hosts' transcripts at `paths`. */
  eachPastCall(paths: readonly string[], visit: (call: PastCall) => void): Promise<void>;
  /** Visits each prompt, once, in the transcripts at `paths`, or with none in this project's. */
  eachPastPrompt(paths: readonly string[], visit: (prompt: PastPrompt) => void): Promise<PromptsRead>;
}
