import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { selectEvents } from '../../../history/queries/select.js';
import { type Stats, statsOf } from '../../../history/queries/stats.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { sumOf } from '../../../platform/lists.js';
import { paint, percent, print, printJson, working } from '../../../platform/terminal.js';
import { clip, grouped, oneLine, plural } from '../../../platform/text.js';
import { type FilterFlags, filterFrom, noEvents, withFilters } from '../filters.js';
import { here } from '../here.js';

const ROWS = 8;

/** The first column is a name, and the rest are figures. Nothing is printed for no rows. */
function table(header: readonly string[], all: readonly (string | number)[][]): void {
  if (all.length === 0) return;
  const rows = [
    header,
    ...all
      .slice(0, ROWS)
      .map((row) => row.map((cell) => (typeof cell === 'number' ? grouped(cell) : clip(oneLine(cell), 48)))),
  ];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const [title = '', ...lines] = rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join('  '),
  );
  print(
    '',
    paint('bold', title),
    ...lines,
    ...(all.length > ROWS ? [paint('dim', `and ${grouped(all.length - ROWS)} more (--json)`)] : []),
  );
}

function show(stats: Stats): void {
  const { subagents, suggestions, estimates } = stats;
  const context = sumOf(stats.context, (row) => row.inputChars + row.resultChars) || 1;
  print(
    `Observed: ${plural(stats.calls, 'tool call')} in ${plural(stats.sessions, 'session')}, ${stats.from?.slice(0, 10)} to ${stats.to?.slice(0, 10)}. Sizes are characters.`,
  );
  table(
    ['Tool', 'calls', 'share', 'failed'],
    stats.tools.map(({ tool, calls, failed }) => [tool, calls, percent(calls / (stats.calls || 1)), failed]),
  );
  table(
    ['Main context', 'calls', 'sent', 'received', 'share'],
    stats.context.map(({ kind, calls, inputChars, resultChars }) => [
      kind,
      calls,
      inputChars,
      resultChars,
      percent((inputChars + resultChars) / context),
    ]),
  );
  table(
    ['Most read', 'reads', 'received'],
    stats.files
      .slice(0, 5)
      .map(({ file, reads, resultChars }) => [file.length > 48 ? `…${file.slice(-47)}` : file, reads, resultChars]),
  );
  const funnels = [...Object.entries(suggestions.byPattern), ['all', suggestions] as const].filter(
    ([, { made }]) => made > 0,
  );
  table(
    ['Suggestions', 'made', 'accepted', 'rejected', 'automatic', 'delegated', 'ignored', 'rate'],
    funnels.map(([name, f]) => [
      name,
      f.made,
      f.accepted,
      f.rejected,
      f.automatic,
      f.delegated,
      f.ignored,
      percent(f.acceptanceRate),
    ]),
  );
  table(
    ['Subagents', 'calls', 'read', 'reports', 'returned'],
    subagents.count + subagents.calls + subagents.reports > 0
      ? [[subagents.count, subagents.calls, subagents.readChars, subagents.reports, subagents.returnedChars]]
      : [],
  );
  if (subagents.unobserved > 0)
    print(
      paint('dim', `"read" lacks the calls behind ${plural(subagents.unobserved, 'report')}, which are not on record.`),
    );
  table(
    ['Refusals', 'count'],
    stats.refusals.map(({ reason, count }) => [reason, count]),
  );
  table(
    ['Rule', 'fired'],
    stats.rules.map(({ id, hits }) => [id, hits]),
  );
  table(
    ['Check', 'passed', 'failed', 'unknown', 'pass rate'],
    stats.checks.map((row) => [row.command, row.passed, row.failed, row.unknown, percent(row.passRate)]),
  );
  const { low, high } = estimates.keptFreeTokens;
  if (high > 0)
    print(
      '',
      `Estimated, not observed: delegations kept ${grouped(low)} to ${grouped(high)} tokens out of the main context.`,
    );
}

function register(program: Command): void {
  withFilters(program.command('stats'))
    .description('count tools, context, suggestions, subagents, refusals and checks')
    .option(...JSON_FLAG)
    .action((range: string | undefined, flags: FilterFlags & JsonFlag) => {
      const project = here();
      const filter = filterFrom(project, range, flags);
      const stats = working('Reading the ledger', () => statsOf(selectEvents(project, filter)));
      if (flags.json) printJson(stats);
      else if (stats.events > 0) show(stats);
      else print(noEvents(filter));
    });
}

export const statsCommand: Subcommand = { job: 'review', examples: ['orch stats', 'orch stats --since 1w'], register };
