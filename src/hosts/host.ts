import type { Dialect, Signal, Verdict } from '../engine/signal.js';
import type { JsonObject } from '../platform/json.js';
import type { Project } from '../platform/project.js';
import type { Plan } from './install/plan.js';
import type { TranscriptReader } from './transcript.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Whose wiring: that of `init` in one work tree, or that of `init --user`. */
export type Scope = 'project' | 'user';

/** Where to look for a host's settings, and whose wiring is in question. */
export interface Setup {
  /** The top of the work tree. */
  top: string;
  /** The project's root. By default, `top`. */
  root?: string;
  home: string;
  env: Environment;
  scope: Scope;
}

/** A setting of the host's that keeps it from running any of our hooks. */
export interface HookSwitch {
  /** As the person would write it. */
  setting: string;
  /** The file that holds it. Absent for a variable. */
  file?: string;
}

/** All that `orch` knows of one host. */
export interface Host {
  /** Its `name` is the host's, in commands and in the ledger. */
  dialect: Dialect;
  /** As people know it. */
  title: string;
  /** Files or folders in a repository, from its top, that show the host is in use there. */
  signs: string[];
  /** Where people write instructions for it, from the project's root. One that ends in a slash is a folder of them. */
  instructionFiles: string[];
  /** Wires `orch` in. Safe to repeat, and puts nothing that is particular to this machine in a tracked file. */
  install(plan: Plan): void;
  /** Wires `orch` in for every repository of the user whose home is `home`. Absent for a host that cannot be. */
  installForUser?(plan: Plan, env: Environment, home: string): void;
  /** Holds the host's settings for this user. If it exists, `init --user` takes the host to be in use. */
  homeFolder?(env: Environment, home: string): string;
  /** In a linked work tree it runs the main checkout's hooks. It finds that checkout's server only from inside it. */
  inheritsHooks?: boolean;
  /** Another host's settings, from the top of the work tree. It runs their hooks too, and denies a call when one fails. */
  borrowedHooks?: string[];
  /** The step that the person must still take before the host runs the hooks, as far as its files tell. */
  untrusted?(setup: Setup): string | undefined;
  /** What switches the hooks off, if anything does. */
  hooksOff?(setup: Setup): HookSwitch | undefined;
  /** Absent for a host that calls the engine in its own process. */
  hooks?: HookAdapter;
  /** Absent when its past sessions cannot be read. */
  transcripts?: TranscriptReader;
}

/** A host that runs `orch` as a command: one payload in, one reply out. */
export interface HookAdapter {
  dialect: Dialect;
  /** For a host whose versions name their tools differently: the dialect of the one that sent this payload. */
  dialectOf?(payload: JsonObject): Dialect;
  /** Set in the shell that the host gives its agent. */
  sessionVariable: string;
  /** The host's variables that the adapter reads. One that ends in `_DIR` names where the session began. */
  variables: readonly string[];
  /** For a host that strips a hook's environment: puts back what the wiring carried past it. */
  restore?(env: Environment): Environment;
  /** Where the session began, if the host says. Its project gets the events, wherever the agent has moved since. */
  startDir(env: Environment, hookCwd: string): string | undefined;
  /** Undefined for a payload that needs no handling. Throws on one that should have been understood. */
  parse(payload: JsonObject, env: Environment): Signal | undefined;
  /**
   * For a host whose payloads mean something only in their order. Completes the signal from local state, and passes
   * it to `handle` along with any that it implies. Never called while `orch` is switched off.
   */
  relay?(
    signal: Signal,
    payload: JsonObject,
    project: Project,
    handle: (signal: Signal) => Verdict,
    env: Environment,
  ): Verdict;
  /** Undefined prints nothing, which leaves the host's own permission flow as it is. A list prints a line each. */
  reply(verdict: Verdict, payload: JsonObject): JsonObject | JsonObject[] | undefined;
}
