/** As much of PowerShell's grammar as tells what a line runs. The precedence of operators is not kept. */
import type { Span } from '../model.js';

export type Expression = Span &
  (
    | { type: 'text'; parts: (string | Expression)[]; quoting: 'none' | 'quotes' | 'here' }
    /** Names are in lower case. A `splat` is `@name`. */
    | { type: 'variable'; name: string; splat?: true }
    | { type: 'list'; items: Expression[] }
    /** `(...)`, `$(...)` or `@(...)`. */
    | { type: 'group'; body: Statement[] }
    /** `typed` is the text between its braces. */
    | { type: 'block'; body: Statement[]; typed: string }
    | { type: 'type'; name: string }
    /** A property, or with `args` a call of a method. */
    | { type: 'member'; owner: Expression; name: string; args?: Expression[] }
    | { type: 'table'; entries: Entry[] }
    /** `operators` are those between the operands, in lower case. They are left out if there are others too. */
    | { type: 'operation'; operands: Expression[]; operators?: string[] }
  );

export interface Entry {
  /** As it was typed. */
  key: string;
  value: Statement;
}

/** `-Name`, `-Name:value` or a value. */
export interface Argument extends Span {
  parameter?: string;
  value?: Expression;
}

export interface Redirect {
  /** The output stream is among those that it takes. */
  takesOutput: boolean;
  appends: boolean;
  target: Expression;
}

export interface Command {
  type: 'command';
  /** `&` runs it in a scope of its own, `.` in this one. */
  operator?: string;
  name: Expression;
  args: Argument[];
  redirects: Redirect[];
}

export type Stage = Command | { type: 'value'; value: Expression; redirects: Redirect[] };

export interface Arm {
  condition: Statement[];
  /** The condition as it was typed. */
  typed: string;
  body: Statement[];
}

export type Statement =
  | { type: 'pipeline'; stages: Stage[] }
  | { type: 'chain'; operator: string; left: Statement; right: Statement }
  | { type: 'background'; job: Statement }
  /** With `builds`, as by `+=`, the new value is made from the old one. */
  | { type: 'assignment'; target: Expression; builds: boolean; value?: Statement }
  | { type: 'if'; arms: Arm[]; otherwise?: Statement[] }
  | { type: 'foreach'; variable: string; over: Statement; body: Statement[] }
  /** A loop, `switch` or `try`. Of its bodies, those in `before` and `after` always run. */
  | { type: 'control'; before: Statement[]; branches: Statement[][]; after: Statement[] }
  | { type: 'function'; name: string; body: Statement[] }
  | { type: 'jump'; keyword: string; value?: Statement; typed: string };
