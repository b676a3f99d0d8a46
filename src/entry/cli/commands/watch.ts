import type { Command } from 'commander';
import { requireSettings } from '../../../engine/settings/settings.js';
import { LESSONS_FILE } from '../../../features/lessons/file.js';
import { here, type JsonFlag } from '../../../platform/arguments.js';
import { messageOf } from '../../../platform/errors.js';
import { paint, print, toJson, warn } from '../../../platform/terminal.js';
import { eventLine } from '../event-line.js';

async function watch({ json }: JsonFlag): Promise<void> {
  const project = here();
  requireSettings(project);
  const { watchLessons } = await import('../../../store/watch.js');
  const stop = await watchLessons(project, {
    by: 'person',
    onEvent: (event) => print(json ? toJson(event) : eventLine(event)),
    onRefresh: ({ written }) => written && !json && print(paint('green', `updated ${LESSONS_FILE}`)),
    onError: (error) => warn(messageOf(error)),
  });
  process.once('SIGINT', stop).once('SIGTERM', stop);
  if (!json) print(`Watching the ledger and keeping ${LESSONS_FILE} current. Ctrl-C stops.`);
}

export function register(program: Command): void {
  program
    .command('watch')
    .description('keep the lessons current, and show each event as it arrives')
    .option('--json', 'print one JSON event a line')
    .action(watch);
}
