import type { Command } from 'commander';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { EVENT_TYPES } from '../../events/validators.generated.js';
import type { Filter } from '../../history/queries/select.js';
import { choose, parseTime } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { unique } from '../../platform/lists.js';
import type { Project } from '../../platform/project.js';
import { resolveRange } from '../../store/index.js';

export interface FilterFlags {
  session?: string;
  intent?: string;
  file?: string;
  type?: string[];
  since?: string;
  until?: string;
  range?: string;
}

/** The options that every command which asks the ledger shares. */
export function withFilters(command: Command): Command {
  return command
    .argument('[range]', 'the same as --range')
    .option('--range <range>', 'only events that a git range adds, such as main..HEAD')
    .option('--session <id>', "only a session's events; the start of its id will do")
    .option('--intent <id>', 'only work under an intent')
    .option('--file <path>', 'only calls on a file or a folder')
    .option('--since <time>', 'from a time such as 2026-03-01, 2026-03-01T14:30Z or 2h')
    .option('--until <time>', 'up to a time');
}

export function noEvents(filter: Filter): string {
  if (filter.range)
    return 'No events match. A range holds only those that its commits add, so commit .orchestration first.';
  return Object.values(filter).some(Boolean)
    ? 'No events match.'
    : 'No events. Work with your agent, or read past sessions with "orch import".';
}

export function pathInProject(project: Project, typed: string): string {
  const { path } = new DiskWorkspace(project).locate(typed, process.cwd());
  if (path === undefined) throw new InputError(`${typed} is outside this repository`);
  return path;
}

export function filterFrom(project: Project, typedRange: string | undefined, flags: FilterFlags): Filter {
  const { session, intent, file, type, since, until, range = typedRange } = flags;
  const types = [...EVENT_TYPES.keys()].map(String);
  const known = unique([...types.map((one) => one.split('.')[0] ?? one), ...types]);
  return {
    session,
    intent,
    file: file && pathInProject(project, file),
    types: type
      ?.flatMap((list) => list.split(','))
      .map((one) => choose(one.replace(/\.\*?$/, ''), known, 'an event type')),
    since: since && parseTime(since, 'start'),
    until: until && parseTime(until, 'end'),
    range: range === undefined ? undefined : resolveRange(project, range),
  };
}
