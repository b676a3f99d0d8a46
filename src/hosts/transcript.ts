import type { Dialect, Signal } from '../engine/signal.js';
import type { Environment } from './host.js';

/** What a hook would have been told, and when. */
export type TimedSignal = Signal & {
  atMs: number;
  /** The id of the model's reply that made a call, which no hook is told. */
  reply?: string;
};

/** One transcript file, unpacked if it is compressed. Use one of the two ways to read it, once. */
export interface TranscriptFile {
  path: string;
  /** The text that the file was recognised by. */
  start(): Promise<string>;
  /** For a row a line, in bounded memory. What is not a JSON object is counted and left out. */
  rows(): AsyncIterable<Record<string, unknown>>;
  /** For a file that is one JSON document. Undefined, and counted, when it does not parse or is too large. */
  document(): Promise<unknown>;
  /** Counts a row that parsed but made no sense. */
  unreadable(): void;
  /** Takes what the person typed in the middle of a turn, which is no signal. */
  interjected?(text: string, atMs: number): void;
}

/** Reads one host's past sessions. */
export interface TranscriptReader {
  dialect: Dialect;
  /** The host's hooks are not told the ids that its transcripts give to calls and subagents. */
  idsDifferFromHooks?: boolean;
  /** `start` is the first 64 KB of the unpacked file, so it may end in mid-row. */
  recognises(start: string): boolean;
  /**
   * The first signal says whose file it is: its `cwd` is the project's folder, and files that begin with the same
   * `session` are merged by time. A file that grows must give the same signals as before and then more, so
   * nothing may be emitted just because the file ends.
   */
  signals(file: TranscriptFile): AsyncIterable<TimedSignal>;
  /** Files or folders that may hold sessions begun under `roots`. Sessions of other folders are dropped later. */
  locations(roots: readonly string[], env: Environment, home: string): string[];
  /** Folders, from a project's root, in which the host makes work trees. */
  workTreeFolders: readonly string[];
}
