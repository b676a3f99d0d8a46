import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { JSON_FLAG, type JsonFlag, parseTime } from '../../../platform/arguments.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { grouped, listed, oneLine, plural } from '../../../platform/text.js';
import { PACK_AFTER, pack } from '../../../store/index.js';
import { here } from '../here.js';

interface Flags extends JsonFlag {
  before: string;
}

const kilobytes = (bytes: number): string => `${grouped(Math.ceil(bytes / 1000))} KB`;

function run({ before: typed, json }: Flags): void {
  const before = parseTime(typed, 'start');
  const project = here();
  const done = working('Packing', () => pack(project, before));
  if (json) {
    printJson({ before, ...done });
    return;
  }
  const { segments, events, packs, damaged } = done;
  if (segments === 0) print(`Nothing to pack: no sound, committed segment is from before ${before}.`);
  else {
    print(
      `Folded ${plural(segments, 'segment')} (${plural(events, 'event')}, ${kilobytes(done.bytesBefore)}) into ${plural(packs.length, 'new pack')} (${kilobytes(done.bytesAfter)}).`,
      'The change is staged. Commit it once your teammates have an orch that knows "orch pack".',
    );
  }
  if (damaged.length > 0) {
    print(paint('yellow', oneLine(`Left out, as damaged or changed: ${listed(damaged, 3)}. See "orch verify".`)));
  }
}

function register(program: Command): void {
  program
    .command('pack')
    .description('fold old committed segments into a few compressed files, and stage the change')
    .option('--before <time>', 'pack segments that end before a time such as 2026-03-01 or 3d', PACK_AFTER)
    .option(...JSON_FLAG)
    .action(run);
}

export const packCommand: Subcommand = { job: 'ledger', examples: ['orch pack', 'orch pack --before 1d'], register };
