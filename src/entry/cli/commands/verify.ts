import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { plural } from '../../../platform/text.js';
import { verify } from '../../../store/index.js';
import { here } from '../here.js';
import { printProblems } from '../problems.js';

const CAVEAT =
  'The hash chains have no key. They show accidents and careless edits, but cannot prove who wrote an event, that\nevery call was recorded, or that nobody recomputed them and rewrote git history too.';

function run({ json }: JsonFlag): void {
  const { segments, events, problems } = working('Reading the ledger', () => verify(here()));
  const { finding, warning } = problems.count;
  if (finding > 0) process.exitCode = 1;
  if (json) {
    printJson({ ok: finding === 0, segments, events, findings: finding, warnings: warning, problems: problems.listed });
    return;
  }
  printProblems(problems);
  const verdict = `${plural(finding, 'finding')}, ${plural(warning, 'warning')}`;
  print(`Checked ${plural(events, 'event')} in ${plural(segments, 'segment')}: ${verdict}.`, paint('dim', CAVEAT));
}

function register(program: Command): void {
  program
    .command('verify')
    .description("check the ledger's schemas, hash chains, gaps and git history; exit 1 on a finding")
    .option(...JSON_FLAG)
    .action(run);
}

export const verifyCommand: Subcommand = { job: 'ledger', examples: ['orch verify'], register };
