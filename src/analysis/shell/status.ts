import type { Run } from './model.js';

/** `unnamed` is a failure that belongs to no program, such as a `[[ ]]` test or a negation. */
export type Failer = Run | 'unnamed';

/** What the exit status of a piece of syntax says about the programs in it. */
export interface Status {
  /** If it gives 0, these ran and succeeded. */
  proven: Run[];
  /** These can plausibly make it non-zero. */
  blamed: Failer[];
  /** If the shell gets past it, these ran and succeeded. */
  survived: Run[];
  /** These can plausibly end the whole shell here with a non-zero status. */
  fatal: Failer[];
  /** It always `fails`, always `aborts` the shell with a failure, or exits and `relays` the previous status. */
  always?: 'fails' | 'aborts' | 'relays';
}

export function status(parts: Partial<Status> = {}): Status {
  return { proven: [], blamed: [], survived: [], fatal: [], ...parts };
}

/** `a; b; c` */
export function sequence(steps: Status[]): Status {
  const relays = steps.length > 1 && steps.at(-1)?.always === 'relays';
  const last = steps.at(relays ? -2 : -1) ?? status();
  return {
    ...last,
    survived: steps.flatMap((step) => step.survived),
    fatal: relays
      ? steps
          .slice(0, -1)
          .flatMap((step) => step.fatal)
          .concat(last.blamed)
      : steps.flatMap((step) => step.fatal),
    always: steps.some((step) => step.always === 'aborts') ? 'aborts' : relays ? undefined : last.always,
  };
}

/** `a && b` */
export function and(a: Status, b: Status): Status {
  return {
    proven: a.proven.concat(b.proven, b.survived),
    blamed: a.blamed.concat(b.blamed),
    survived: a.survived,
    fatal: a.fatal.concat(b.fatal),
  };
}

/** `a || b`. A right side that only passes the failure on, such as `exit 1`, leaves the status to the left side. */
export function or(a: Status, b: Status): Status {
  if (b.always === 'fails')
    return { ...a, fatal: b.fatal.length > 0 ? a.fatal.concat(a.blamed) : a.fatal, always: undefined };
  if (b.always) {
    return status({ proven: a.proven, survived: a.survived.concat(a.proven), fatal: a.fatal.concat(a.blamed) });
  }
  return status({ blamed: b.blamed, survived: a.survived, fatal: a.fatal.concat(b.fatal) });
}

/** Branches and loop bodies, any of which may not run. */
export function maybe(branches: Status[]): Status {
  return status({
    blamed: branches.flatMap((branch) => branch.blamed),
    fatal: branches.flatMap((branch) => branch.fatal),
  });
}

/** A shell process seen from outside, where leaving early is just another exit status. */
export function exited(inner: Status): Status {
  return status({
    proven: [...new Set(inner.proven.concat(inner.survived))],
    blamed: [...new Set(inner.blamed.concat(inner.fatal))],
    always: inner.always === 'aborts' || inner.always === 'fails' ? 'fails' : undefined,
  });
}

/** Under `set -e`, a failure ends the shell. */
export function strict(inner: Status): Status {
  return { ...inner, survived: inner.survived.concat(inner.proven), fatal: inner.fatal.concat(inner.blamed) };
}
