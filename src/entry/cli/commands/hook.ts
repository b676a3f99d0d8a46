import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';

/** Here for `--help` and for wrong usage. A proper call never gets this far: see `main.ts`. */
function register(program: Command): void {
  program.command('hook').argument('<host>').description("handle one of a host's hook payloads from standard input");
}

export const hookCommand: Subcommand = { job: 'hosts', examples: [], register };
