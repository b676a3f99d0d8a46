import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('mcp')
    .description('run the MCP server on standard input and output; the host starts it')
    .action(async () => {
      const { serve } = await import('../../server.js');
      await serve(process.cwd());
    });
}
