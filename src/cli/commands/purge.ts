import type { Command } from 'commander';
import { requireSettings } from '../../config/settings.js';
import { type Choice, findToPurge, purge, type Remains } from '../../engine/purge.js';
import { InputError } from '../../support/errors.js';
import { readStdin } from '../../support/stdio.js';
import { decode, listed, plural } from '../../support/text.js';
import { here, JSON_FLAG, type JsonFlag } from '../arguments.js';
import { eventLine } from '../event-line.js';
import { print, printJson } from '../output.js';

/** Shorter text would match nearly every event. */
const MIN_MATCH_CHARS = 4;
const MAX_MATCH_BYTES = 4096;

interface Flags extends JsonFlag {
  match?: string;
  session?: string;
  mask?: boolean;
  dryRun?: boolean;
}

function describeRemains({ commits, staged }: Remains): string[] {
  if (commits.length === 0 && !staged)
    return ['Nothing remains in git history: no commit or stash in this clone holds them.'];
  const advice =
    'orch does not rewrite git history. Rotate any leaked secret; "git filter-repo" can remove it from history.';
  return [
    ...(commits.length > 0
      ? [`They remain in git history (${listed(commits, 5)}) and in every clone that has it.`, advice]
      : []),
    "Stage and commit .orchestration, so that git's index and other clones get the purge.",
  ];
}

function run(ids: string[], flags: Flags): void {
  const match = flags.match === '-' ? decode(readStdin(MAX_MATCH_BYTES) ?? Buffer.alloc(0)).trim() : flags.match;
  if (ids.length === 0 && match === undefined && !flags.session)
    throw new InputError('name events by id, --match or --session');
  if (match !== undefined && match.length < MIN_MATCH_CHARS) {
    throw new InputError(`--match takes from ${MIN_MATCH_CHARS} to ${MAX_MATCH_BYTES} characters`);
  }
  const project = here();
  const settings = requireSettings(project);
  const mode = flags.mask ? 'mask' : 'remove';
  const choice: Choice = { ids: ids.map((id) => id.toUpperCase()), session: flags.session, match, mode };
  const found = findToPurge(project, choice);
  const remains = flags.dryRun || found.files.size === 0 ? undefined : purge(project, settings, found, choice);
  const count = plural(found.events.length, 'event');
  if (flags.json)
    printJson({ mode, dryRun: !!flags.dryRun, events: found.events.map(({ id }) => id), remains: remains ?? null });
  else if (remains)
    print(
      `${flags.mask ? 'Masked' : 'Removed'} ${count} in the ledger, its kept links, caches and generated files.`,
      ...describeRemains(remains),
    );
  else
    print(...found.events.slice(0, 50).map(eventLine), flags.dryRun ? `Would ${mode} ${count}.` : 'No event matches.');
}

export function register(program: Command): void {
  program
    .command('purge')
    .description('remove or mask events everywhere orch keeps them, and record that it was done')
    .argument('[id...]', 'event ids, as "orch log --json" shows them')
    .option('--match <text>', 'events that hold this text; - reads it from standard input')
    .option('--session <id>', "a session's events")
    .option('--mask', 'keep the events, without their commands, paths and other text')
    .option('--dry-run', 'only show what would be purged')
    .option(...JSON_FLAG)
    .action(run);
}
