import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { fileDeciding, isOn, requireSettings } from '../../../engine/settings/settings.js';
import { openEngine } from '../../../features/index.js';
import { loadIntents } from '../../../features/intents/load.js';
import { transcriptsAt, transcriptsOf } from '../../../history/import/discover.js';
import { importRecordings } from '../../../history/import/import.js';
import { withProgress } from '../../../history/import/progress.js';
import { newTally } from '../../../history/import/transcript-file.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { stringsOf } from '../../../platform/json.js';
import { print, printJson } from '../../../platform/terminal.js';
import { plural } from '../../../platform/text.js';
import { everyWorkTree } from '../../../platform/work-trees.js';
import { here } from '../here.js';

interface Flags extends JsonFlag {
  dryRun?: boolean;
}

async function importTranscripts(paths: string[], { json, dryRun = false }: Flags): Promise<void> {
  const project = here();
  const settings = requireSettings(project);
  if (!isOn(settings, 'record'))
    throw new InputError(
      `"record" is switched off in ${fileDeciding(settings, 'middleware.record.enabled')}, so nothing would be imported`,
    );
  const roots = everyWorkTree(project).map(({ root }) => root);
  const found = await (paths.length > 0 ? transcriptsAt(paths) : transcriptsOf(roots));
  const stage = { settings, roots, intents: loadIntents(project).intents };
  const tally = newTally();
  const added = await withProgress(tally, found.bytes, () =>
    importRecordings(project, found.recordings, stage, { tally, dryRun }),
  );
  if (added.events > 0 && !dryRun) openEngine(project).refresh(isOn(settings, 'lessons') ? 'person' : 'nobody');
  if (json) printJson({ files: found.files, ...added, unreadableRows: tally.unreadable, skippedFiles: found.skipped });
  else if (found.files === 0)
    print('Found no past session of this project. "orch import PATH" reads a file or folder.');
  else {
    print(
      ...stringsOf(
        `${dryRun ? 'Would import' : 'Imported'} ${plural(added.calls, 'tool call')} (${plural(added.events, 'event')}) of ${plural(added.sessions, 'session')} from ${plural(found.files, 'file')}.`,
        added.knownCalls > 0 && `Left out ${plural(added.knownCalls, 'call')} that the ledger already knew.`,
        tally.unreadable > 0 && `Could not read ${plural(tally.unreadable, 'row')}.`,
        found.skipped.length > 0 &&
          `Skipped ${plural(found.skipped.length, 'file')} with no conversation that orch knows.`,
        added.events > 0 &&
          !dryRun &&
          'Next: "orch lessons", "orch stats", "orch backtest". Look over "orch log" before you commit.',
        `Prompts are never imported. "orch lessons suggest${paths.length > 0 ? ' PATH...' : ''}" finds the standing instructions in them.`,
      ),
    );
  }
}

function register(program: Command): void {
  program
    .command('import')
    .description("add past sessions to the ledger from a host's transcripts; safe to repeat")
    .argument('[path...]', "transcripts or folders of them (default: this project's, on this machine)")
    .option('--dry-run', 'count what would be added, and write nothing')
    .option(...JSON_FLAG)
    .action(importTranscripts);
}

export const importCommand: Subcommand = {
  job: 'setup',
  examples: ['orch import', 'orch import old-sessions/'],
  register,
};
