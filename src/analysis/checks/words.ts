import type { CheckKind, Identity, Tool } from './types.js';

/** A check of this kind, if the condition holds and there is a kind. */
export function when(condition: boolean, kind: CheckKind | undefined, tool?: Tool): Identity | undefined {
  if (!condition || !kind) return undefined;
  return tool ? { kind, tool } : { kind };
}

/** The arguments from the first that is not an option. `valued` lists the options that take the next word. */
export function skipOptions(args: readonly string[], valued: readonly string[] = []): string[] {
  let at = 0;
  while (args[at]?.startsWith('-')) at += valued.includes(args[at] ?? '') ? 2 : 1;
  return args.slice(at);
}

/** The arguments before any `--` that are neither options, their values, nor `NAME=value` settings. */
export function operands(args: readonly string[], valued: readonly string[] = []): string[] {
  const found: string[] = [];
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] ?? '';
    if (valued.includes(arg)) at++;
    else if (!arg.startsWith('-') && !arg.includes('=')) found.push(arg);
  }
  return found;
}

/** Whether one of the flags is switched on: `--watch` and `--watch=true` are, `--watch=false` is not. */
export function hasFlag(args: readonly string[], ...flags: string[]): boolean {
  return args.some((arg) =>
    flags.some((flag) => arg === flag || (arg.startsWith(`${flag}=`) && arg !== `${flag}=false`)),
  );
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
