import type { Walker } from '../command.js';
import type { Arg, Context, Effect } from '../model.js';
import type { Status } from '../status.js';
import type { Statement } from './syntax.js';

/** What holds for a whole PowerShell process, whatever the scope. */
export interface Runspace {
  /** The folder that it started in. .NET stays there after a `Set-Location`. */
  startDir: string | undefined;
  /** Functions and aliases that the line defines, in lower case. They hide the commands of those names. */
  defined: Set<string>;
  /** A function or a stored block changes the location, so a call of one leaves it unknown. */
  mayMove: boolean;
  /** The same for the variables that they set. */
  mayAssign: Set<string>;
}

/** Where the walk of a PowerShell script stands. The walks are passed in to avoid import cycles. */
export interface ScriptContext extends Context {
  runspace: Runspace;
  walker: Walker;
  run(body: readonly Statement[], context: ScriptContext): Status;
}

/** An argument after evaluation: `-Name`, `-Name:value` or a value. */
export interface Given {
  parameter?: string;
  value?: Arg;
  /** It was typed without quotes. */
  isBare: boolean;
  /** `@name` stands for any parameters. */
  isSplat: boolean;
  /** The statements of a script block. */
  block?: Statement[];
}

/** A call of a cmdlet, with its arguments bound. Parameters go by their full names. */
export interface CmdletCall {
  get(parameter: string): Arg | undefined;
  /** Whether any of these is given. A switch that is set to `$false` is not. */
  has(parameters: string): boolean;
  /** What comes down the pipeline. Undefined for its first stage. */
  piped: Arg | undefined;
  dir: string | undefined;
}

/** A cmdlet's work as a POSIX program would do it, so that all that reads commands knows it. */
export interface Equivalent {
  /** The program, and its flags. */
  command: string;
  args?: Arg[];
  effect: Effect;
}

export interface Cmdlet {
  aliases: string;
  /** See `bind`. */
  parameters: string;
  /** It changes files, also where its arguments cannot be read. */
  writes?: true;
  read(call: CmdletCall): Equivalent;
}
