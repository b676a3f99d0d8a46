import type { Command } from 'commander';
import { timeline } from '../../ledger/timeline.js';
import { here, type JsonFlag } from '../arguments.js';
import { eventLine } from '../event-line.js';
import { printAll, toJson, warn } from '../output.js';

function* lines({ json }: JsonFlag): Generator<string> {
  let empty = true;
  for (const event of timeline(here())) {
    empty = false;
    yield json ? toJson(event) : eventLine(event);
  }
  if (empty && !json) warn('the ledger has no events yet');
}

export function register(program: Command): void {
  program
    .command('log')
    .description('show the ledger, oldest first; times are UTC')
    .option('--json', 'print one JSON event a line')
    .action((flags: JsonFlag) => printAll(lines(flags)));
}
