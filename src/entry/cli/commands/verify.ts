import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { openEngine } from '../../../features/index.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { oneLine, plural } from '../../../platform/text.js';
import { restoreDamaged, verify } from '../../../store/index.js';
import { hereWithGit } from '../here.js';
import { printProblems } from '../problems.js';
import { replayLedger } from '../replaying.js';

const CAVEAT =
  'The hash chains have no key. They show accidents and careless edits, but cannot prove who wrote an event, that\nevery call was recorded, or that nobody recomputed them and rewrote git history too.';

const SOURCES = { git: 'git', kept: 'its kept copy', view: 'the one-file view' };

async function run({ fix, json }: JsonFlag & { fix?: boolean }): Promise<void> {
  const project = hereWithGit();
  const restored = fix ? working('Restoring', () => restoreDamaged(project)) : [];
  if (restored.length > 0) {
    const engine = openEngine(project);
    await replayLedger(engine, { writes: true });
    engine.refresh('hook');
  }
  const { segments, events, problems } = working('Reading the ledger', () => verify(project));
  const { finding, warning } = problems.count;
  if (finding > 0) process.exitCode = 1;
  if (json) {
    const counts = { segments, events, findings: finding, warnings: warning };
    printJson({ ok: finding === 0, ...counts, problems: problems.listed, restored });
    return;
  }
  for (const { file, from } of restored) print(`${paint('green', 'restored')} ${oneLine(file)} from ${SOURCES[from]}`);
  printProblems(problems);
  if (fix && finding > 0) print('No sound copy was found for what is left.');
  const verdict = `${plural(finding, 'finding')}, ${plural(warning, 'warning')}`;
  print(`Checked ${plural(events, 'event')} in ${plural(segments, 'segment')}: ${verdict}.`, paint('dim', CAVEAT));
}

function register(program: Command): void {
  program
    .command('verify')
    .description("check the ledger's schemas, hash chains, gaps and git history; exit 1 on a finding")
    .option('--fix', 'first restore damaged segments from git or the kept copies')
    .option(...JSON_FLAG)
    .action(run);
}

export const verifyCommand: Subcommand = { job: 'ledger', examples: ['orch verify', 'orch verify --fix'], register };
