import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { isDecision, type LedgerEvent } from '../../../events/types.js';
import { openEngine } from '../../../features/index.js';
import { loadIntents } from '../../../features/intents/load.js';
import { watchLessons } from '../../../features/lessons/watch.js';
import { type Title, titleOf } from '../../../features/recording/title.js';
import { matcherFor, sourceOf } from '../../../history/queries/select.js';
import { Titles } from '../../../history/queries/titles.js';
import { type JsonFlag, repeatable } from '../../../platform/arguments.js';
import { InputError, messageOf } from '../../../platform/errors.js';
import { IdSet } from '../../../platform/id-set.js';
import { pushCapped } from '../../../platform/lists.js';
import type { Project } from '../../../platform/project.js';
import { paint, print, printAll, toJson, warn } from '../../../platform/terminal.js';
import { eventLine } from '../event-line.js';
import { type FilterFlags, filterFrom, noEvents, withFilters } from '../filters.js';
import { here } from '../here.js';

const MAX_LIMIT = 10_000;
/** Events that are read before the first is shown, so that a session's title can tell of its later work. */
const READ_AHEAD = 20_000;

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

/** Words events. A line that starts or resumes a session ends with its title, if that is new or has changed. */
function wording(project: Project, titles: Titles): (event: LedgerEvent) => string {
  const { all } = loadIntents(project).intents;
  const given = new WeakMap<Title, string>();
  let last: string | undefined;
  return (event) => {
    const line = eventLine(event);
    if (isDecision(event) || (event.session === last && event.type !== 'turn.started')) return line;
    last = event.session;
    const title = titles.of(last);
    const text = titleOf(title, all);
    if (text === (given.get(title) ?? '')) return line;
    given.set(title, text);
    return `${line}  ${paint('bold', `# ${text}`)}`;
  };
}

async function log(range: string | undefined, flags: Flags): Promise<void> {
  const project = here();
  const filter = filterFrom(project, range, flags);
  if (flags.follow && filter.range) throw new InputError('a git range gets no new events, so it cannot be followed');
  const matches = matcherFor(filter);
  const seen = flags.follow ? new IdSet() : undefined;
  const titles = flags.json ? undefined : new Titles();
  const lineOf = titles ? wording(project, titles) : toJson;
  let count = 0;
  function* unseen(events: Iterable<LedgerEvent>): Generator<LedgerEvent> {
    for (const event of events) if (seen?.add(event.id) ?? true) yield event;
  }
  function* wanted(events: Iterable<LedgerEvent>): Generator<LedgerEvent> {
    for (const event of titles?.reading(unseen(events), READ_AHEAD) ?? unseen(events)) if (matches(event)) yield event;
  }
  function* lines(events: Iterable<LedgerEvent>): Generator<string> {
    for (const event of events) {
      count++;
      yield lineOf(event);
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
