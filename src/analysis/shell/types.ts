import type { NewText, Pattern } from '../new-text.js';

/** A line that names no syntax is for a POSIX shell. */
export type Syntax = 'powershell';

/** A program's base name, and its unquoted arguments. */
export interface Invocation {
  program: string;
  args: string[];
  /**
   * In PowerShell, the cmdlet that `program` and `args` stand for: `remove-item -Path a` for `rm a`. Its name is in
   * lower case, and empty for a bare value.
   */
  cmdlet?: Invocation;
}

/** One program run by a command line, with wrappers such as `sudo`, `env`, `timeout` and `sh -c` peeled off. */
export interface SimpleCommand extends Invocation {
  /** The program's base name: `gradlew` for `./gradlew`. */
  program: string;
  /** The program as it was typed. */
  invoked: string;
  /** Unquoted arguments. Expansions that cannot be known stay as typed. */
  args: string[];
  /** Where it runs: `.`, a path relative to where the line starts, or an absolute path. Undefined when unknowable. */
  dir: string | undefined;
  /** The programs that its output is piped through, in order. */
  pipedTo: string[];
  /** Its standard output goes to a file or is captured, so the tool result lacks it. */
  silenced: boolean;
  /** Started with `&`. */
  background: boolean;
  /** Run under `timeout`, which may end it without a word. */
  timeLimited?: boolean;
  /** If the line exits 0, this command ran and exited 0. */
  successImplied: boolean;
  /** No other command that can plausibly fail could have given the line a non-zero exit status. */
  failureImplied: boolean;
  /** Earlier commands that must have exited 0 for this one to start, as in `a && b`. */
  requires: SimpleCommand[];
  /** `write` changes files, whether or not `writes` can name them. Nothing is known of `other`. */
  effect: 'neutral' | 'lookup' | 'write' | 'other';
  /** Its share of the line's writes, redirections included. */
  writes: ShellWrite[];
  /** Those of `args` that the shell expands as patterns. */
  globs: string[];
}

/** A test of a file. `holds` looks at its lines. `prune` and `select` always pass, and act as in `find`. */
export type FileTest =
  | { kind: 'all' | 'any'; tests: FileTest[] }
  | { kind: 'not'; test: FileTest }
  | { kind: 'name' | 'path' | 'holds'; pattern: Pattern }
  | { kind: 'type'; letters: string }
  | { kind: 'empty' | 'prune' | 'select' };

/** Which of the files at and below a path a search lists. */
export interface Selection {
  /** The path as the search prints it, which is what a `path` test sees. */
  start: string;
  /** Only files that git lists. */
  among?: 'tracked' | 'unignored';
  minDepth?: number;
  maxDepth?: number;
  /** A file has to reach a `select` in it. */
  expression?: FileTest;
  /** A file has to pass them all. */
  filters?: FileTest[];
}

/** Paths are relative to where the line starts, absolute, or begin with `~/`. */
export interface ShellWrite {
  path: string;
  /** `replace` discards the old content, `modify` builds on it, `remove` deletes the path. */
  mode: 'replace' | 'modify' | 'remove';
  /** The path holds unquoted glob characters that the shell will expand. */
  glob?: true;
  /** Everything below the path is affected, if it is a directory. */
  recursive?: true;
  /** Git puts back what this commit holds, or with `''` the index, so only files that differ from that will change. */
  restoredFrom?: string;
  /** For `cp` and `mv`: the sources, which land inside `path` if that is a directory. */
  sources?: string[];
  /** A source that is a folder brings no files. */
  filesOnly?: true;
  /** Only what a search finds from `path` is affected. */
  selection?: Selection;
  /** A formatter does it. From a folder it takes the files with these extensions. */
  formatter?: { extensions: string[]; ignoreFile?: string };
  /** What the line shows of the text that it writes. */
  text?: NewText;
  /** Characters that a replacement in PowerShell adds where it matches. */
  growth?: number;
}

export interface ShellAnalysis {
  /** `lookup` only reads; `write` changes files, seen or scripted; the rest is `other`. */
  kind: 'lookup' | 'write' | 'other';
  commands: SimpleCommand[];
  /** What was peeled off those: each wrapper, shell and `eval`, with all its arguments. */
  wrappers: Invocation[];
  /** Files whose content is printed, as by `cat`, `head` or `sed -n`. */
  reads: string[];
  /** Files and folders that are searched or listed. */
  searches: string[];
  /** Files that are taken in and may not be shown, as by `source`, `cp` or `<`. */
  inputs: string[];
  writes: ShellWrite[];
  /** The line without heredoc bodies, inline scripts or text that it writes to files. Not yet masked. */
  text: string;
  /** False when the line was past a limit or did not parse, so the lists may be incomplete. */
  complete: boolean;
}
