import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { requireSettings } from '../../../engine/settings/settings.js';
import { openEngine } from '../../../features/index.js';
import { LESSONS_FILE } from '../../../features/lessons/file.js';
import { watchLessons } from '../../../features/lessons/watch.js';
import type { JsonFlag } from '../../../platform/arguments.js';
import { messageOf } from '../../../platform/errors.js';
import { paint, print, toJson, warn } from '../../../platform/terminal.js';
import { eventLine } from '../event-line.js';
import { here } from '../here.js';

async function watch({ json }: JsonFlag): Promise<void> {
  const project = here();
  requireSettings(project);
  const stop = await watchLessons(openEngine(project), {
    by: 'person',
    onEvent: (event) => print(json ? toJson(event) : eventLine(event)),
    onRefresh: ({ written }) => written && !json && print(paint('green', `updated ${LESSONS_FILE}`)),
    onError: (error) => warn(messageOf(error)),
  });
  process.once('SIGINT', stop).once('SIGTERM', stop);
  if (!json) print(`Watching the ledger and keeping ${LESSONS_FILE} current. Ctrl-C stops.`);
}

function register(program: Command): void {
  program
    .command('watch')
    .description('keep the lessons current, and show each event as it arrives')
    .option('--json', 'print one JSON event a line')
    .action(watch);
}

export const watchCommand: Subcommand = { job: 'review', examples: ['orch watch'], register };
