import type { NewText } from '../../analysis/new-text.js';
import type { MaskOptions } from '../../analysis/secrets/mask.js';
import type { ShellWrite } from '../../analysis/shell/types.js';
import type { Listing } from '../../platform/fingerprint.js';
import type { Staging } from '../../platform/git-staging.js';
import type { GitState } from '../../platform/git-state.js';
import type { AuthorshipMemory } from './authorship-memory.js';

/** Where a path leads. */
export interface Place {
  absolute: string;
  /** From the project's root, in whichever of the repository's work trees it lies. Undefined outside them. */
  path: string | undefined;
}

/** A file that a call will change. */
export interface Target extends Place {
  mode: ShellWrite['mode'];
  /** What the call shows of the text that it writes there, in order. */
  texts?: NewText[];
  /** Only a formatter changes it, which keeps whatever it finds there. */
  formatted?: boolean;
  /** It is removed by a move, so its content lives on. */
  moved?: boolean;
  /** Nothing happens to it unless it exists. */
  needsFile?: boolean;
  /** Git puts back what this commit holds, or with `''` the index. */
  restoredFrom?: string;
}

export interface Content {
  /** For a file too large to read, a stand-in made of its size and time. */
  hash: string;
  /** Undefined for a file that is too large. */
  bytes?: Buffer;
}

/** An agent: a session's main one, or one of its subagents. */
export interface Actor {
  session: string;
  agent?: string;
}

/** What this machine remembers of a file. It holds hashes of ignored files too, so it is never committed. */
export interface FileMemory {
  /** Counts agents' writes. */
  revision: number;
  /**
   * The content that each agent last saw, and the revision that it has caught up with. With `stashedUnseen`, it has
   * since stashed a change that it had not seen.
   */
  seen: (Actor & { hash: string; revision: number; stashedUnseen?: true })[];
  writes: (Actor & { host: string; intent?: string; hash?: string; revision: number; atMs: number })[];
  /** The file as a running call found it. No `hash` means that it did not exist. */
  before?: { callId: string; hash?: string; lines?: number[] };
}

/** One run of a check on this machine. */
export interface KeptRun {
  outcome: 'passed' | 'failed' | 'unknown';
  atMs: number;
  /** Of the files that it ran on. Absent where git could not list them. */
  fingerprint?: string;
  /** The files changed under it, so it says nothing of any one content. */
  disturbed?: true;
  /** Hashes of its flags that leave it the same check. */
  extras: string[];
}

/** What this clone remembers of one check. A pull cannot add to it, and it holds no text of the command. */
export interface CheckHistory {
  /** The latest last. */
  runs: KeptRun[];
  /** Files that changed during the last run that changed any. */
  wrote: string[];
}

/** The files as a running call found them. */
export interface CallStart {
  atMs: number;
  listing: Listing;
}

/** Methods that return nothing are for effects only. */
export interface CheckMemory {
  history(check: string): CheckHistory;
  remember(check: string, change: (history: CheckHistory) => void): void;
  startOf(call: string): CallStart | undefined;
  /** Undefined forgets it. */
  noteStart(call: string, start: CallStart | undefined): void;
  /** When an agent last changed a file, as far as that was noted. */
  editedAtMs(): number;
  noteEdit(atMs: number): void;
}

export interface Files {
  checks: CheckMemory;
  authorship: AuthorshipMemory;
  /** The work tree or submodule that holds the folder `place`. */
  gitAt(place: Place): GitState | undefined;
  /** The same for a file, with its path from that top. */
  inGit(place: Place): { git: GitState; path: string } | undefined;
  /** Differs after any change to the file. Empty when nothing has the name, not even a broken link. */
  stamp(absolute: string): string;
  /** When it last changed. A deleted file goes by its folder. */
  changedAtMs(place: Place): number;
  /** The files of the project's work tree that holds `place`. Undefined without git, or past a limit. */
  listing(place: Place): Listing | undefined;
  /** The index of the repository or submodule that holds the folder `place`. */
  staging(place: Place): Staging | undefined;
  /** A path whose folders are real, without following a link at its end. */
  named(absolute: string): Place;
  exists(place: Place): boolean;
  /** Undefined for anything but a regular file. */
  content(place: Place): Content | undefined;
  memory(place: Place): FileMemory;
  /** For effects only. */
  remember(place: Place, change: (memory: FileMemory) => void): void;
  /** Those of `places` that lie in the repository and that git does not ignore. */
  governed<P extends Place>(places: readonly P[]): P[];
  /** The short name of the branch that is checked out where `place` lies. */
  branchAt(place: Place): string | undefined;
  /** Governed files that changed on disk since a time, by any hand, and not again after `untilMs`. */
  changedSince(timeMs: number, untilMs?: number): Place[];
}

/** The files, as middleware sees them. */
export interface Workspace {
  locate(path: string, cwd: string): Place;
  /**
   * The files behind a shell command's write: globs expanded, folders walked. With a `call` that is unique to the
   * call, the answer from before it is given after it too.
   */
  targetsOf(write: ShellWrite, cwd: string, call?: string): Target[];
  /** The folders to strip from stored text. */
  masking: Pick<MaskOptions, 'root' | 'home'>;
  /** Absent for a transcript, which knows only names. */
  files?: Files;
}
