import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';

function register(program: Command): void {
  program
    .command('mcp')
    .description('run the MCP server on standard input and output; the host starts it')
    .option('--user', 'outside a project, list no tools')
    .action(async (flags) => {
      const { serve } = await import('../../server/serve.js');
      await serve(process.cwd(), flags);
    });
}

export const mcpCommand: Subcommand = { job: 'hosts', examples: [], register };
