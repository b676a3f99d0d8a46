import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { agentTrace } from '../../../history/queries/agent-trace.js';
import { matcherFor, sourceOf } from '../../../history/queries/select.js';
import { choose } from '../../../platform/arguments.js';
import { keepNurseriesSmall } from '../../../platform/nursery.js';
import { printAll, toJson } from '../../../platform/terminal.js';
import { type FilterFlags, filterFrom, withFilters } from '../filters.js';
import { here } from '../here.js';

function* lines(range: string | undefined, flags: FilterFlags & { format: string }): Generator<string> {
  choose(flags.format, ['agent-trace'], 'a format');
  const project = here();
  const filter = filterFrom(project, range, flags);
  keepNurseriesSmall();
  for (const record of agentTrace(sourceOf(project, filter), matcherFor(filter), project.prefix)) yield toJson(record);
}

function register(program: Command): void {
  withFilters(program.command('export'))
    .description('print an Agent Trace 0.1.0 record for each write, one a line')
    .option('--format <format>', 'the only one is agent-trace', 'agent-trace')
    .option('--json', 'changes nothing: the output is always JSON')
    .action((range, flags) => printAll(lines(range, flags)));
}

export const exportCommand: Subcommand = {
  job: 'review',
  examples: ['orch export --format agent-trace main..HEAD'],
  register,
};
