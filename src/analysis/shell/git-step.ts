import type { SimpleCommand } from './types.js';

/** A git command's subcommand and the words after it. Undefined for another program. */
export function gitStep({ program, args }: SimpleCommand): { verb: string; rest: string[] } | undefined {
  if (program !== 'git') return undefined;
  const at = args.findIndex((argument, index) => !argument.startsWith('-') && !/^-[Cc]$/.test(args[index - 1] ?? ''));
  return { verb: args[at] ?? '', rest: args.slice(at + 1) };
}
