import type { Command } from 'commander';
import { forgetFaults } from '../../../engine/faults.js';
import type { Subcommand } from '../../../engine/feature.js';
import { dropHeld } from '../../../engine/held-notices.js';
import { openEngine } from '../../../features/index.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { readStdin } from '../../../platform/stdio.js';
import { print, printJson } from '../../../platform/terminal.js';
import { decode, listed, oneLine, plural } from '../../../platform/text.js';
import { type Choice, filesHolding, findToPurge, purge, type Remains } from '../../../store/index.js';
import { eventLine } from '../event-line.js';
import { here } from '../here.js';
import { replayLedger } from '../replaying.js';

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
  const lines: string[] = [];
  if (commits.length > 0) {
    lines.push(
      `They remain in git history (${listed(commits, 5)}) and in every clone that has it.`,
      'orch does not rewrite git history. Rotate any leaked secret; "git filter-repo" can remove it from history.',
    );
  } else {
    lines.push(
      'Nothing remains in git history: no commit or stash in this clone holds them.',
      'What was once staged or stashed stays among git\'s unreachable objects until "git gc --prune=now".',
    );
  }
  if (staged) lines.push("Git's index holds them until you stage .orchestration.");
  return lines;
}

async function run(ids: string[], flags: Flags): Promise<void> {
  const match = flags.match === '-' ? decode(readStdin(MAX_MATCH_BYTES) ?? Buffer.alloc(0)).trim() : flags.match;
  if (ids.length === 0 && match === undefined && !flags.session)
    throw new InputError('name events by id, --match or --session');
  if (match !== undefined && match.length < MIN_MATCH_CHARS) {
    throw new InputError(`--match takes from ${MIN_MATCH_CHARS} to ${MAX_MATCH_BYTES} characters`);
  }
  const project = here();
  const engine = openEngine(project);
  const stamper = engine.stamper();
  const mode = flags.mask ? 'mask' : 'remove';
  const choice: Choice = { ids: ids.map((id) => id.toUpperCase()), session: flags.session, match, mode };
  const found = findToPurge(project, choice);
  const { events, files, remains } = found;
  const acts = !flags.dryRun && events.length + files.size > 0;
  if (acts) {
    for (const tree of purge(engine.store, stamper, found, choice).map((one) => openEngine(one))) {
      await replayLedger(tree, { writes: true });
      tree.refresh('person');
    }
    dropHeld(project);
    if (match) forgetFaults(project, match);
  }
  const untouched = match && !flags.dryRun ? filesHolding(project, match) : [];
  if (flags.json) {
    printJson({ mode, dryRun: !!flags.dryRun, events: events.map(({ id }) => id), remains, untouched });
    return;
  }
  const count = plural(events.length, 'event');
  if (acts) {
    print(
      `${flags.mask ? 'Masked' : 'Removed'} ${count} in the ledger, its kept links, caches and generated files.`,
      'Stage and commit all of .orchestration, so that other clones get the purge and its record.',
    );
  } else if (flags.dryRun) print(...events.slice(0, 50).map(eventLine), `Would ${mode} ${count}.`);
  else print('No event in the ledger matches.');
  if (acts || remains.staged || remains.commits.length > 0) print(...describeRemains(remains));
  print(...untouched.map((file) => `The text is still in ${oneLine(file)}, which was left as it is.`));
}

function register(program: Command): void {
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

export const purgeCommand: Subcommand = {
  job: 'ledger',
  examples: ['orch purge --match hunter2 --dry-run', 'orch purge --match hunter2 --mask'],
  register,
};
