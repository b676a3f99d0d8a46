import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { HOSTS, hostNamed, nameOf } from '../../../hosts/index.js';
import { choose } from '../../../platform/arguments.js';

async function serve(host: string): Promise<void> {
  const names = HOSTS.filter(({ hooks }) => hooks).map(nameOf);
  const adapter = hostNamed(choose(host, names, 'a host with hooks'))?.hooks;
  const { serveLines } = await import('../../server/lines.js');
  if (adapter) await serveLines(adapter);
}

/** A proper call for one payload never gets this far: see `main.ts`. */
function register(program: Command): void {
  program
    .command('hook')
    .argument('<host>')
    .description("handle one of a host's hook payloads from standard input")
    .option('--lines', 'answer a payload on each line, until the input ends')
    .action((host: string, { lines }: { lines?: boolean }) => (lines ? serve(host) : undefined));
}

export const hookCommand: Subcommand = { job: 'hosts', examples: [], register };
