import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import type { LedgerEvent } from '../../../events/types.js';
import { openEngine } from '../../../features/index.js';
import { watchLessons } from '../../../features/lessons/watch.js';
import { matcherFor, sourceOf } from '../../../history/queries/select.js';
import { type JsonFlag, repeatable } from '../../../platform/arguments.js';
import { InputError, messageOf } from '../../../platform/errors.js';
import { IdSet } from '../../../platform/id-set.js';
import { pushCapped } from '../../../platform/lists.js';
import { print, printAll, toJson, warn } from '../../../platform/terminal.js';
import { eventLine } from '../event-line.js';
import { type FilterFlags, filterFrom, noEvents, withFilters } from '../filters.js';
import { here } from '../here.js';

const MAX_LIMIT = 10_000;

interface Flags extends FilterFlags, JsonFlag {
  follow?: boolean;
  limit?: string;
}

function lastOf(events: Iterable<LedgerEvent>, typed: string): LedgerEvent[] {
  const limit = /^\d+$/.test(typed) ? Number(typed) : Number.NaN;
  if (!(limit <= MAX_LIMIT)) throw new InputError(`--limit takes a whole number up to ${MAX_LIMIT}`);
  const last: LedgerEvent[] = [];
  for (const event of events) pushCapped(last, event, limit);
  return last;
}

async function log(range: string | undefined, flags: Flags): Promise<void> {
  const project = here();
  const filter = filterFrom(project, range, flags);
  if (flags.follow && filter.range) throw new InputError('a git range gets no new events, so it cannot be followed');
  const matches = matcherFor(filter);
  const seen = flags.follow ? new IdSet() : undefined;
  let count = 0;
  function* wanted(events: Iterable<LedgerEvent>): Generator<LedgerEvent> {
    for (const event of events) if ((seen?.add(event.id) ?? true) && matches(event)) yield event;
  }
  function* lines(events: Iterable<LedgerEvent>): Generator<string> {
    for (const event of events) {
      count++;
      yield flags.json ? toJson(event) : eventLine(event);
    }
  }

  // The watch starts first, and holds what arrives until the past is out, so nothing falls between the two.
  let held: LedgerEvent[] | undefined = [];
  if (flags.follow) {
    const onEvent = (event: LedgerEvent): unknown => (held ? held.push(event) : print(...lines(wanted([event]))));
    const stop = await watchLessons(openEngine(project), {
      by: 'hook',
      onEvent,
      onError: (error) => warn(messageOf(error)),
    });
    process.once('SIGINT', stop).once('SIGTERM', stop);
  }
  const past = wanted(sourceOf(project, filter));
  await printAll(lines(flags.limit === undefined ? past : lastOf(past, flags.limit)));
  print(...lines(wanted(held)));
  held = undefined;
  if (count === 0 && !flags.json && !flags.follow) warn(noEvents(filter));
}

function register(program: Command): void {
  withFilters(program.command('log'))
    .description('show the ledger, oldest first; times are UTC')
    .option(
      '--type <type>',
      'only a type such as tool.refused, or a family such as suggestion; may be repeated',
      repeatable,
    )
    .option('-n, --limit <count>', 'only the last so many')
    .option('-f, --follow', 'go on showing events as they arrive')
    .option('--json', 'print one JSON event a line')
    .action(log);
}

export const logCommand: Subcommand = {
  job: 'daily',
  examples: ['orch log main..HEAD', 'orch log --type tool.refused --since 2d', 'orch log --follow -n 10'],
  register,
};
