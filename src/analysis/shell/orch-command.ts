/** Recognises `orch` itself in an agent's shell command. */
import type { SimpleCommand } from './types.js';

const RUNNERS = /^(npx|npm|pnpm|pnpx|yarn|bun|bunx|node|mise)(\.exe|\.cmd)?$/;
const ORCH = /^(.*[\\/])?orch(-ledger)?(@\S+|\.cmd|\.exe)?$|[\\/]dist[\\/]cli\.js$/;

/** The arguments of a command that runs `orch`, directly or through a package runner. */
export function orchArguments({ program, invoked, args }: SimpleCommand): string[] | undefined {
  if (ORCH.test(invoked)) return args;
  const at = RUNNERS.test(program) ? args.findLastIndex((argument) => ORCH.test(argument)) : -1;
  return at < 0 ? undefined : args.slice(at + 1).filter((argument) => argument !== '--');
}

/** The id in `orch intent select ID`. */
export function selectedBy(commands: readonly SimpleCommand[]): string | undefined {
  const words = commands
    .filter(({ args }) => !args.includes('--help') && !args.includes('-h'))
    .map((command) => orchArguments(command)?.filter((argument) => !argument.startsWith('-')));
  return words.findLast((args) => args?.[0] === 'intent' && args[1] === 'select')?.[2];
}
