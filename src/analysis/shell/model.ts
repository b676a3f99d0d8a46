import type { CommandNode } from 'unbash';
import type { Substitution } from '../new-text.js';
import type { Invocation, ShellWrite } from './types.js';

/** A half-open range of the line. */
export interface Span {
  pos: number;
  end: number;
}

/** One argument after expansion. */
export interface Arg {
  /** Unquoted, with unknown expansions as typed. */
  value: string;
  /** What the program receives, with `~` for the home folder. Undefined when unknowable. */
  literal: string | undefined;
  glob: boolean;
  /** Where its text was typed: the word itself, then the values of the variables in it. */
  spans: Span[];
  /** How many of its first characters stand unquoted at the start of the first span, as `--message=` may. */
  bare?: number;
  /** The files that it stands for, when a search supplies it: the `{}` of `find`, or what `xargs` adds. */
  found?: Listed[];
  /** The elements of a PowerShell list. */
  items?: Arg[];
  /** Its text with a gap for each part that is unknown, where `value` does not show those as POSIX expansions. */
  known?: string;
  /** The file whose content it is made from. */
  from?: FileText;
}

/** A file's content on its way through a PowerShell line. */
export interface FileText {
  path: string;
  /** It is one string, and no list of lines. */
  whole: boolean;
  /** All that has been done to it. Undefined if that is unknown. */
  substitutions?: Substitution[];
  growth?: number;
}

/** A file, or a search for files. */
export type Listed = Pick<ShellWrite, 'path' | 'glob' | 'selection'>;

/** A heredoc or a here-string. Unless it is `exact`, the shell expands it. */
export interface Input {
  text: string;
  span: Span;
  exact: boolean;
}

export interface Target extends Omit<ShellWrite, 'path' | 'glob' | 'sources' | 'selection'> {
  arg: Arg;
  sources?: Arg[];
}

/** What one program does with its arguments. */
export interface Effect {
  /** A `neutral` program neither looks at files nor changes anything. */
  kind: 'neutral' | 'lookup' | 'write' | 'other';
  /** It fails too rarely to be blamed for a non-zero exit status. */
  reliable?: boolean;
  reads?: Arg[];
  searches?: Arg[];
  /** Files that it takes in without printing them. */
  inputs?: Arg[];
  writes?: Target[];
  /** Files that receive a copy of its input or its output, as with `tee` and `sort -o`. */
  saves?: Target[];
  /** Folders that it moves to, in order, before it uses any path. */
  chdir?: Arg[];
  /** Arguments that never belong in the text. */
  hides?: Arg[];
  /** Arguments that it prints, which belong in the text unless they end up in a file. */
  prints?: Arg[];
  /** What a cmdlet puts out, where that is known. */
  yields?: Arg;
  /** It passes nothing on. */
  swallows?: boolean;
  /** Its input is a script, patch or prompt. */
  consumes?: boolean;
  /** Commands that it runs on files that it finds. */
  spawns?: Arg[][];
  /** They run in the folder of each file. */
  spawnsElsewhere?: boolean;
  /** It searches the current folder only when it has no input, as `rg` does. */
  unlessPiped?: boolean;
}

export interface Call {
  program: string;
  args: Arg[];
  /** The heredoc or here-string on its standard input. */
  input: string | undefined;
  dir: string | undefined;
  /** What was typed, if `program` only stands for it. */
  cmdlet?: Invocation;
}

/** A file that output is sent to. */
export interface FileSink {
  kind: 'file';
  /** The resolved path, or the target as typed when that is unknown. */
  name: string;
  feeders: Run[];
  write?: ShellWrite;
}

export interface PipeSink {
  kind: 'pipe';
  writers: Run[];
  reader?: Run;
}

/** What `$(...)` captures counts as dropped, and has `writers`. */
export type Sink = FileSink | PipeSink | { kind: 'terminal' | 'dropped'; writers?: Run[] };

/** One program run, as the walk finds it. */
export interface Run {
  program: string;
  invoked: string;
  args: string[];
  dir: string | undefined;
  call: Call;
  effect: Effect;
  /** What is on its standard input. */
  input: Input | undefined;
  source: PipeSink | undefined;
  sink: Sink;
  saves: FileSink[];
  background: boolean;
  timeLimited?: boolean;
  /** What it prints was typed on the line. */
  authored: boolean;
  /** It is in a function definition, so it is visited for the text alone. */
  dormant: boolean;
  requires: readonly Run[];
  globs: string[];
  /** How many writes the line has made once this has run. */
  writesEnd: number;
}

/** The state of one shell process. */
export interface Scope {
  dir: string | undefined;
  previousDir: string | undefined;
  /** The `pushd` stack. Replaced, never mutated. */
  stack: readonly (string | undefined)[];
  variables: Map<string, Arg>;
  /** Where `exec > file` sent the output of everything after it. */
  output?: Sink;
  errexit: boolean;
  pipefail: boolean;
  /** An earlier `exit`, `return` or `break` may have skipped what follows without failing. */
  leftEarly: boolean;
}

/** Everything gathered from one line. */
export interface Findings {
  line: string;
  runs: Run[];
  wrappers: Invocation[];
  reads: Set<string>;
  searches: Set<string>;
  inputs: Set<string>;
  writes: ShellWrite[];
  files: FileSink[];
  /** The programs whose output each `$(...)` captured, by its syntax node. */
  captured: Map<object, Run[]>;
  hidden: Span[];
  /** Hiding the first span hides the others too: the words and variables that one nested script was made from. */
  aliases: [Span, Span[]][];
  functions: Map<string, { body: CommandNode; locate: Context['locate'] }>;
  complete: boolean;
  steps: number;
  chars: number;
}

/** Where in the line the walk stands. */
export interface Context {
  found: Findings;
  scope: Scope;
  sink: Sink;
  /** The pipe on standard input. */
  source: PipeSink | undefined;
  background: boolean;
  timeLimited?: boolean;
  dormant: boolean;
  /** The status is tested by `if`, `&&`, `||` or `!`, which suspends `set -e`. */
  tested: boolean;
  /** The walk gets here only if these have succeeded. */
  requires: readonly Run[];
  depth: number;
  /** Text that something outside this script replaces, such as the `{}` of `find`. */
  placeholders: readonly string[];
  /** Maps a range of the script being walked to the line. */
  locate: (span: Span) => Span;
}
