import type { Invocation } from './types.js';

const VALUED = /^(-[Cc]|--(git-dir|work-tree|namespace))$/;

export interface GitStep {
  verb: string;
  /** The words after the subcommand. */
  rest: string[];
  /** The folders that `-C` moves to, in order. */
  chdir: string[];
}

/** Undefined for another program than git. */
export function gitStep({ program, args }: Invocation): GitStep | undefined {
  if (program !== 'git') return undefined;
  const found = args.findIndex((argument, index) => !argument.startsWith('-') && !VALUED.test(args[index - 1] ?? ''));
  const at = found < 0 ? args.length : found;
  const chdir = args.slice(0, at).filter((_, index) => args[index - 1] === '-C');
  return { verb: args[at] ?? '', rest: args.slice(at + 1), chdir };
}
