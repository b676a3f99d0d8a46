import type { Command } from 'commander';

/** Here for `--help` and for wrong usage. A proper call never gets this far: see `bin/cli.ts`. */
export function register(program: Command): void {
  program.command('hook').argument('<host>').description("handle one of a host's hook payloads from standard input");
}
