import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';

function register(program: Command): void {
  program
    .command('mcp')
    .description('run the MCP server on standard input and output; the host starts it')
    .action(async () => {
      const { serve } = await import('../../server.js');
      await serve(process.cwd());
    });
}

export const mcpCommand: Subcommand = { job: 'hosts', examples: [], register };
