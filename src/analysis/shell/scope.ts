import { MAX_DEPTH, MAX_REQUIRED, MAX_STEPS, MAX_VALUE_CHARS, MAX_VARIABLES, MAX_VISITED_CHARS } from './limits.js';
import type { Arg, Context, Run, Scope } from './model.js';

export function newScope(dir: string | undefined): Scope {
  return {
    dir,
    previousDir: undefined,
    stack: [],
    variables: new Map(),
    errexit: false,
    pipefail: false,
    leftEarly: false,
  };
}

/** A context whose `cd`, variables and options do not reach the original. */
export function fork<C extends Context>(context: C, changes: Partial<Context> = {}): C {
  return { ...context, scope: { ...context.scope, variables: new Map(context.scope.variables) }, ...changes };
}

/** A context that the walk reaches only if these commands have succeeded. */
export function requiring<C extends Context>(context: C, succeeded: readonly Run[]): C {
  if (succeeded.length === 0) return context;
  return { ...context, requires: [...context.requires, ...succeeded.slice(-MAX_REQUIRED)].slice(-MAX_REQUIRED) };
}

/** Merges a branch that may not have run: only what both scopes agree on stays known. */
export function merge(scope: Scope, branch: Scope): void {
  if (scope.dir !== branch.dir) scope.dir = scope.previousDir = undefined;
  if (scope.stack.length !== branch.stack.length) scope.stack = [];
  for (const name of new Set([...scope.variables.keys(), ...branch.variables.keys()])) {
    const [before, after] = [scope.variables.get(name), branch.variables.get(name)];
    if (before !== after) assign(scope, name, unknown(`$${name}`, before, after));
  }
  scope.errexit &&= branch.errexit;
  scope.pipefail &&= branch.pipefail;
  scope.leftEarly ||= branch.leftEarly;
}

export function assign(scope: Scope, name: string, arg: Arg): void {
  if (scope.variables.size >= MAX_VARIABLES && !scope.variables.has(name)) return;
  scope.variables.set(
    name,
    arg.value.length > MAX_VALUE_CHARS ? { ...unknown(`$${name}`, arg), known: arg.known } : arg,
  );
}

/** An argument that cannot be known, made from whatever was typed for `origins`. */
export function unknown(value: string, ...origins: (Arg | undefined)[]): Arg {
  const spans = new Set(origins.flatMap((origin) => origin?.spans ?? []));
  return { value, literal: undefined, glob: false, spans: [...spans] };
}

export function literal(value: string): Arg {
  return { value, literal: value, glob: false, spans: [] };
}

/** Charges work to the line's budget. Throws past a limit, which ends the walk. */
export function spend(context: Context, steps: number, chars = 0): void {
  const { found } = context;
  found.steps += steps;
  found.chars += chars;
  if (found.steps > MAX_STEPS || found.chars > MAX_VISITED_CHARS || context.depth > MAX_DEPTH) {
    throw new RangeError('The command line is past a limit.');
  }
}
